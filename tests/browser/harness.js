// What the browser tests share: reports from the real binary, opened in the Chromium on PATH.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const laptop = { width: 1280, height: 720 };
export const phone = { width: 390, height: 844 };

const folder = mkdtempSync(join(tmpdir(), "locksim-browser-"));
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs a command on scenarios, and returns the path of its reports without their extension. */
export function report(name, command, scenarios, ...options) {
  const stem = join(folder, name);
  const files = scenarios.map((scenario, index) => {
    writeFileSync(`${stem}-${index}.json`, JSON.stringify(scenario));
    return `${stem}-${index}.json`;
  });
  const outputs = ["html", "svg", "md", "dot", "xml", "json"].flatMap((kind) => ["-o", `${stem}.${kind}`]);
  const run = spawnSync(process.env.LOCKSIM, [command, ...files, ...options, ...outputs]);
  assert.ok([0, 1].includes(run.status), `${name}: ${run.error ?? run.stderr}`);
  return stem;
}

/** Hands `use` a page that shows the file. Any console error, dialog or request is a failure. */
export async function visit(file, use, { hash = "", ...settings } = {}) {
  const page = await browser.newPage({ viewport: laptop, ...settings });
  const address = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  try {
    await page.goto(address + hash);
    await use(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(faults, []);
}

/** Pairs of texts that overlap, and texts that leave their picture, as the browser draws them. */
export function collisions(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("svg")].flatMap((svg) => {
      const frame = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")].map((text) => ({
        words: text.textContent,
        box: text.getBoundingClientRect(),
      }));
      // A text's box has some empty room above and below its letters.
      const overlap = (a, b) =>
        Math.min(a.right, b.right) > Math.max(a.left, b.left) &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.2 * a.height;
      return texts.flatMap(({ words, box }, index) => [
        ...(box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom
          ? [`"${words}" is cut off`]
          : []),
        ...texts
          .slice(0, index)
          .filter((other) => overlap(box, other.box))
          .map((other) => `"${words}" is on "${other.words}"`),
      ]);
    }),
  );
}
