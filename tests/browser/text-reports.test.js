// The text formats, read by the programs that will read them: Mermaid, Graphviz and an XML parser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { report, visit } from "./harness.js";
import { markup, races, safe } from "./scenarios.js";

const mermaidScript = fileURLToPath(import.meta.resolve("mermaid/dist/mermaid.min.js"));
const read = (file) => readFileSync(file, "utf8");
const diagramsIn = (markdown) =>
  [...markdown.matchAll(/^```mermaid\n(.*?)^```$/gms)].map((match) => match[1]);

/** The words that each format shows once its reader has drawn it. */
async function drawn(stem) {
  const dot = spawnSync("dot", ["-Tjson", `${stem}.dot`], { encoding: "utf8", maxBuffer: 2 ** 28 });
  assert.equal(dot.status, 0, dot.error ?? dot.stderr);
  const graph = [...dot.stdout.matchAll(/^\s*"text": (".*")$/gm)].map((match) => JSON.parse(match[1]));

  let shown;
  await visit(`${stem}.html`, async (page) => {
    await page.addScriptTag({ path: mermaidScript });
    shown = await page.evaluate(
      async ({ diagrams, xml }) => {
        const parse = (text, type) => new DOMParser().parseFromString(text, type);
        const mermaid = [];
        for (const [index, diagram] of diagrams.entries()) {
          const { svg } = await globalThis.mermaid.render(`diagram${index}`, diagram);
          const texts = parse(svg, "text/html").querySelectorAll("text");
          mermaid.push([...texts].map((text) => text.textContent));
        }
        const junit = parse(xml, "application/xml");
        return {
          mermaid,
          malformed: junit.querySelector("parsererror")?.textContent,
          declared: Number(junit.documentElement.getAttribute("tests")),
          cases: [...junit.querySelectorAll("testcase")].map((node) => node.textContent),
        };
      },
      { diagrams: diagramsIn(read(`${stem}.md`)), xml: read(`${stem}.xml`) },
    );
  }, { bypassCSP: true });
  assert.equal(shown.malformed, undefined);
  assert.equal(shown.cases.length, shown.declared);
  assert.ok(shown.declared > 0);
  return { ...shown, graph };
}

for (const [name, scenario] of Object.entries(races)) {
  test(`${name} is drawn by Mermaid and Graphviz`, async () => {
    const stem = report(`text-${name}`, "check", [scenario]);
    const [property] = Object.values(JSON.parse(read(`${stem}.json`)).results[0].properties);
    const { mermaid, graph } = await drawn(stem);
    const squeezed = (texts) => texts.join("").replace(/\s/g, "");
    assert.equal(mermaid.length, 1);
    for (const actor of property.actors) assert.ok(mermaid[0].includes(actor.name), actor.name);
    for (const texts of [mermaid[0], graph]) {
      assert.ok(squeezed(texts).includes(squeezed([property.violation.label])), texts.join("\n"));
    }
  });
}

test("markup in a name is shown as it was typed", async () => {
  const { graph, cases } = await drawn(report("text-markup", "check", [{ ...races["clock-jump"], name: markup }]));
  assert.ok(graph.includes(markup.replace("\u001b", "\\x1b")), graph.join("\n"));
  assert.match(cases[0], /CLOCK JUMPS/);
});

test("every command writes every format", async () => {
  const race = races["clock-jump"];
  const saved = JSON.parse(read(`${report("text-saved", "check", [race])}.json`));
  for (const [command, inputs, ...options] of [
    ["check", [safe]],
    ["check", [safe, race, races.failover]],
    ["simulate", [{ ...race, clients: { count: 6, work: "0..40s", attempts: 5 } }]],
    ["replay", [saved]],
    ["margins", [race], "--fault", "pause"],
    ["compare", [safe, race], "--fault", "pause"],
  ]) {
    const { graph } = await drawn(report(`text-${command}-${inputs.length}`, command, inputs, ...options));
    assert.ok(graph.length > 0);
  }
});
