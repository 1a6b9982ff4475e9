import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { collisions, laptop, phone, report, visit } from "./harness.js";
import { markup, races, safe } from "./scenarios.js";

const stems = Object.fromEntries(
  Object.entries(races).map(([name, scenario]) => [name, report(name, "check", [scenario])]),
);
const release = `${stems["get-then-del"]}.html`;
const text = (page, selector) => page.locator(selector).first().innerText();
const count = (page, selector) => page.locator(selector).count();

async function assertFitsPhone(page) {
  await page.setViewportSize(phone);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.width);
}

for (const [name, stem] of Object.entries(stems)) {
  test(`${name}: the first screen tells the story, and no labels collide`, async () => {
    await visit(`${stem}.html`, async (page) => {
      assert.equal(await text(page, ".badge"), "VIOLATED");
      assert.equal(await count(page, "svg .onset"), 1);
      for (const part of [".headline", ".assumed", "svg .names"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(y + height <= laptop.height, `${part} ends at ${y + height}`);
      }
      assert.deepEqual(await collisions(page), []);
      await assertFitsPhone(page);
    });
    await visit(`${stem}.svg`, async (page) => assert.deepEqual(await collisions(page), []));
  });
}

test("the check for collisions can fail", () =>
  visit(release, async (page) => {
    await page.locator("svg .request text").first().evaluate((label) => label.after(label.cloneNode(true)));
    assert.equal((await collisions(page)).length, 1);
  }));

test("keys step through the rows, the diagram and the state", () =>
  visit(release, async (page) => {
    await page.keyboard.press("ArrowRight");
    assert.match(await text(page, "output"), /^Step 1,/);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.locator("tr.chosen").getAttribute("id"), "step-2");
    assert.ok((await count(page, "svg .chosen")) > 0);
    assert.match(await text(page, ".state"), /lock = A1, expires at 10\.\d+/);
    assert.match(page.url(), /#step-2$/);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.locator("tr.chosen").getAttribute("id"), "step-1");
    await page.getByText("Jump to violation").click();
    assert.equal(await count(page, "tr.chosen.violation"), 1);
    assert.equal((await text(page, ".state")).match(/in the critical section/g).length, 2);
  }));

test("a click on a mark, or a link, picks its step", async () => {
  await visit(release, async (page) => {
    await page.locator("svg .request text").getByText("DEL", { exact: true }).first().click();
    assert.match(await text(page, "tr.chosen"), /DEL/);
  });
  const linked = async (page) => assert.equal(await text(page, ".state h3"), "State after step 3");
  await visit(release, linked, { hash: "#step-3" });
});

test("the saved picture stands alone", () =>
  visit(release, async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save SVG").click()]);
    assert.match(readFileSync(await download.path(), "utf8"), /^<svg [^>]*><style>[^]*\.clash[^]*GET/);
  }));

test("the page reads without JavaScript", () =>
  visit(
    release,
    async (page) => {
      for (const part of ["svg", "tr.violation", ".state"]) assert.ok(await page.isVisible(part), part);
      assert.ok(await page.isHidden(".controls"));
    },
    { javaScriptEnabled: false },
  ));

test("it is dark on a dark screen, and light on paper", () =>
  visit(
    release,
    async (page) => {
      const paper = () => page.locator("svg .paper").first().evaluate((rect) => getComputedStyle(rect).fill);
      assert.equal(await paper(), "rgb(20, 24, 31)");
      await page.emulateMedia({ media: "print" });
      assert.equal(await paper(), "rgb(255, 255, 255)");
    },
    { colorScheme: "dark" },
  ));

test("markup in names stays text", () =>
  visit(`${stems["awkward-names"]}.html`, async (page) => {
    assert.equal(await text(page, "h1"), markup.replace("\u001b", "\\x1b"));
    assert.equal(await count(page, "img"), 0);
    assert.match(await page.locator("svg").textContent(), /订单服务<b>/);
  }));

test("a pass shows its bounds and what was not tried", () =>
  visit(`${report("safe", "check", [safe])}.html`, async (page) => {
    assert.equal(await text(page, ".badge"), "HOLDS");
    assert.match(await text(page, ".assumed"), /latency=1ms\.\.50ms\*/);
    assert.match(await text(page, "main"), /Faults not tried:.*pause/);
  }));

test("margins give both sides of a limit", async () => {
  const stem = report("margins", "margins", [safe]);
  await visit(`${stem}.html`, async (page) => {
    assert.match(await text(page, ".overview"), /24\.950 s\s+24\.951 s/);
    await assertFitsPhone(page);
  });
  await visit(`${stem}.svg`, async (page) => assert.deepEqual(await collisions(page), []));
});

for (const [command, scenarios, ...options] of [
  ["check", [safe, races["clock-jump"]]],
  ["compare", [safe], "--try", "lock.ttl=60s"],
]) {
  test(`the table of ${command} leads to a trace and back`, async () => {
    const stem = report(`table-of-${command}`, command, scenarios, ...options);
    await visit(`${stem}.html`, async (page) => {
      assert.equal(await count(page, "svg:visible"), 0);
      await assertFitsPhone(page);
      await page.locator("#index td.violated a").first().click();
      assert.equal(await count(page, "svg:visible"), 1);
      await page.keyboard.press("ArrowRight");
      assert.equal(await count(page, "tr.chosen:visible"), 1);
      await page.locator("a[href='#index']:visible").click();
      assert.ok(await page.isVisible("#index"));
    });
    await visit(`${stem}.svg`, async (page) => assert.deepEqual(await collisions(page), []));
  });
}
