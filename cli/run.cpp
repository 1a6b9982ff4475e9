#include "cli/run.hpp"

// The only file that includes CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <new>

#include "analysis/version.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "models/errors.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {

namespace {

void declare_operands(CLI::App& app, const Operands& operands, Arguments& arguments) {
  if (operands.arity == Arity::none) return;
  const auto keep = [&arguments](const CLI::results_t& given) {
    arguments.operands = given;
    return true;
  };
  CLI::Option* option = app.add_option(operands.name, keep, operands.help);
  option->required(operands.arity != Arity::optional);
  if (operands.arity == Arity::one_or_more) option->expected(1, -1)->allow_extra_args();
}

void declare_option(CLI::App& app, const Option& declared, Arguments& arguments) {
  const auto keep = [&arguments, &declared](const CLI::results_t& given) {
    arguments.options[declared.name] = given;
    return true;
  };
  const std::string names =
      declared.short_name.empty() ? declared.name : declared.short_name + "," + declared.name;
  CLI::Option* option = app.add_option(names, keep, declared.help);
  option->type_name(declared.value_name);
  if (declared.value_name.empty()) option->expected(0);
  option->multi_option_policy(declared.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                  : CLI::MultiOptionPolicy::TakeLast);
}

void declare_command(CLI::App& program, const Command& command, Arguments& arguments) {
  CLI::App* app = program.add_subcommand(command.name, command.summary)->group("Commands");
  std::string examples = command.examples.size() == 1 ? "Example:" : "Examples:";
  for (const std::string& example : command.examples) examples += "\n  " + example;
  app->footer(examples);
  declare_operands(*app, command.operands, arguments);
  for (const Option& option : command.options) declare_option(*app, option, arguments);
}

ExitStatus refuse_usage(const CLI::App& program, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  if (!chosen.empty()) {
    complain("locksim: " + std::string(error.what()) + "\nSee `locksim " + chosen[0]->get_name() +
             " --help`.");
  } else if (program.remaining().empty()) {
    complain(program.help());
  } else {
    std::vector<std::string> names;
    for (const Command& command : commands()) names.push_back(command.name);
    const std::string typed = program.remaining()[0];
    complain("locksim: " + in_quotes(typed) + " is not a command. " + suggestion(typed, names));
  }
  return ExitStatus::bad_input;
}

ExitStatus dispatch(int argc, const char* const* argv) {
  CLI::App program("Proves a distributed lock safe, or shows the run that breaks it.", "locksim");
  program.set_version_flag("--version", std::string("locksim ") + analysis::version);
  program.footer("Example:\n  locksim init && locksim check scenario.json");
  program.require_subcommand(1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.get_formatter()->label("Positionals", "Arguments");
  Arguments arguments;
  for (const Command& command : commands()) declare_command(program, command, arguments);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitStatus::expected;
  } catch (const CLI::ParseError& error) {
    return refuse_usage(program, error);
  }
  const std::string chosen = program.get_subcommands().at(0)->get_name();
  return std::ranges::find(commands(), chosen, &Command::name)->run(arguments);
}

}  // namespace

int run(int argc, const char* const* argv) {
  // Both are met as failed writes instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ExitStatus status = ExitStatus::internal_fault;
  try {
    status = dispatch(argc, argv);
  } catch (const InputError& error) {
    complain(error.what());
    status = ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    std::fputs("locksim: inconclusive: out of memory\n", stderr);
    status = ExitStatus::inconclusive;
  } catch (const std::exception& error) {
    complain(std::string("locksim: internal error: ") + error.what() +
             "\nThis is a fault in locksim, not in your input. Please report it.");
  }
  return static_cast<int>(status);
}

}  // namespace locksim::cli
