#include "tests/unit/trust/case_drawing.hpp"

namespace locksim::test {
namespace {

void draw_taking(Dice& dice, RecipePlan& recipe, const DeploymentPlan& deployment) {
  if (deployment.kind == "independent") {
    recipe.spread = dice.one_of(
        {Spread::majority, Spread::early_majority, Spread::counted, Spread::node_by_node});
    return;
  }
  if (dice.one_in(8)) {
    recipe.store = Store::deadline;
    recipe.take = Take::script;
  } else if (dice.one_in(12)) {
    recipe.store = Store::set;
    recipe.take = Take::script;
    recipe.admits_readers = true;
  } else if (dice.one_in(4)) {
    recipe.take =
        dice.one_of({Take::then_expire, Take::unawaited, Take::look_then_put, Take::transaction});
    if (recipe.take == Take::then_expire) recipe.store = Store::string;
  }
  if (dice.one_in(6)) {
    recipe.options = dice.word({"timeout = 2", "resends = 1", "same_server = true"});
  }
  recipe.awaits_replica = deployment.replicated() && dice.one_in(3);
}

void draw_reporting(Dice& dice, RecipePlan& recipe) {
  const bool one_server = recipe.spread == Spread::one_server;
  const bool scripted = one_server && recipe.take == Take::script;
  recipe.lease = dice.one_of(
      {Lease::none, Lease::constant, Lease::constant, Lease::from_pttl, Lease::by_wall_clock});
  if (recipe.lease == Lease::from_pttl && (!scripted || recipe.store == Store::deadline)) {
    recipe.lease = Lease::constant;
  }
  recipe.lease_margin = dice.one_of({0, 0, 0, 1, -1});
  if (!dice.one_in(3)) return;
  recipe.fence = one_server && dice.one_in(2) ? Fence::later_counter : Fence::client_clock;
  if (scripted && !dice.one_in(4)) {
    recipe.fence = dice.one_of({Fence::counter, Fence::expiring_counter, Fence::server_clock});
  }
}

void draw_waiting(Dice& dice, RecipePlan& recipe) {
  if (!dice.one_in(3)) return;
  recipe.waiting = dice.one_of({Waiting::back_off, Waiting::poll});
  recipe.patience = dice.between(1, 3);
  if (recipe.spread == Spread::one_server && !dice.one_in(3)) {
    recipe.waiting = dice.one_of({Waiting::message, Waiting::blocking_pop});
    if (recipe.fence == Fence::none && dice.one_in(5)) recipe.waiting = Waiting::hand_over;
    if (dice.one_in(3)) recipe.patience = 0;
  }
  recipe.clears_inbox = dice.one_in(2);
  recipe.may_give_up = dice.one_in(5);
  recipe.marks_queueing = dice.one_in(4);
}

void draw_holding(Dice& dice, RecipePlan& recipe) {
  if (dice.one_in(4)) {
    recipe.renewal = dice.one_of({Renewal::once, Renewal::periodic, Renewal::loop});
    recipe.renews_blindly = dice.one_in(4);
    recipe.renews_from_start = dice.one_in(5);
    recipe.joins_renewal = dice.one_in(5);
  }
  if (dice.one_in(9)) {
    recipe.reentry = dice.one_of({Reentry::silent, Reentry::claims_lease, Reentry::renews});
    recipe.reentry_delay = dice.between(0, 1);
  }
}

void draw_releasing(Dice& dice, RecipePlan& recipe) {
  recipe.release = dice.one_of(
      {Release::checked, Release::checked, Release::checked, Release::blind, Release::blind});
  if (recipe.spread == Spread::one_server && dice.one_in(3)) {
    recipe.release = dice.one_of({Release::look_then_remove, Release::transaction,
                                  Release::cut_short, Release::by_timer, Release::never});
  }
  recipe.cleans_up = dice.one_in(recipe.spread == Spread::one_server ? 8 : 2);
  recipe.asserts_ownership =
      recipe.release == Release::checked && recipe.spread == Spread::one_server && dice.one_in(4);
  if (dice.one_in(10)) recipe.linger = 1;
  if (dice.one_in(5)) recipe.value = dice.word({R"("1")", "client_id()", "process_id()"});
}

}  // namespace

RecipePlan draw_sound_recipe(Dice& dice) {
  RecipePlan recipe;
  recipe.ttl = dice.between(3, 5);
  recipe.period = dice.between(2, recipe.ttl - 1);
  recipe.store = dice.one_of(
      {Store::string, Store::string, Store::hash, Store::set, Store::sorted_set, Store::list});
  if (recipe.store == Store::string && dice.one_in(2)) recipe.take = Take::set_nx;
  if (dice.one_in(5)) recipe.key_prefix = "app:";
  recipe.removal = dice.between(0, 99);
  recipe.lease = dice.one_of({Lease::none, Lease::constant});
  return recipe;
}

RecipePlan draw_recipe(Dice& dice, const DeploymentPlan& deployment) {
  RecipePlan recipe = draw_sound_recipe(dice);
  draw_taking(dice, recipe, deployment);
  draw_reporting(dice, recipe);
  draw_waiting(dice, recipe);
  draw_holding(dice, recipe);
  draw_releasing(dice, recipe);
  return recipe;
}

}  // namespace locksim::test
