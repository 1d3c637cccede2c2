// Loads each page of the console, and prints how long its content took to be painted.

import { chromium } from "playwright-core";

const [executablePath, link, rounds, folder] = process.argv.slice(1);

/** The name of each page, its address, and what shows that it can be used. */
const PAGES = [
  ["Fleet", "/fleet", ".fleet-card"],
  ["Memory", "/memory", ".row"],
  ["Memory: the far end", "/memory?from=40000", ".row"],
  ["Memory: a search", "/memory?q=stale+invoice+cursor", ".row"],
  ["Memory: one open", "/memory/Fact%2010", ".prose"],
  ["Knowledge map", "/memory/map", ".map-cell"],
  ["Link graph", "/memory/graph", ".web-node"],
  ["Inbox", "/inbox", ".row"],
  ["Decisions", "/decisions", ".prose"],
  ["Rules", "/decisions/rules", ".row .toned"],
  ["Alerts", "/decisions/alerts", ".empty, .chart"],
  ["Runs", "/runs", ".empty, .row"],
  ["Traces", "/traces", ".row"],
  ["Settings", "/settings", ".card"],
  ["Architecture", "/architecture", "a.box"],
  ["Architecture: an element's panel", "/architecture?select=large.service00", ".dg-panel h2"],
];

/** Runs in the page, from before its first script. */
function watch() {
  window.painted = new Promise((resolve) => {
    const look = () => (document.querySelector(sessionStorage.wanted ?? "main h1") ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    look();
  });
}

const median = (times) => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watch);
  await page.goto(link.replace("/#", "/settings#"));
  await page.evaluate(() => window.painted);

  /** Loads the document afresh, so that no answer is kept from before. */
  const load = async (path, wanted) => {
    await page.evaluate((selector) => sessionStorage.setItem("wanted", selector), wanted);
    await page.goto(new URL(path, link).href, { waitUntil: "commit" });
    await page.locator(wanted).first().waitFor({ timeout: 120_000 });
    return page.evaluate(() => window.painted);
  };

  const first = [];
  for (const [, path, wanted] of PAGES) first.push(await load(path, wanted));
  await load("/memory", ".row");
  await page.getByText("Counting…").waitFor({ state: "detached", timeout: 600_000 });

  console.log("| Page | First visit to a new server | Median of later loads | Fastest |\n|---|--:|--:|--:|");
  for (const [i, [name, path, wanted]] of PAGES.entries()) {
    const times = [];
    while (times.length < Number(rounds)) times.push(await load(path, wanted));
    await page.screenshot({ path: `${folder}/${name.replace(/\W+/g, "-")}.png` });
    console.log(`| ${name} | ${Math.round(first[i])} | ${median(times)} | ${Math.round(Math.min(...times))} |`);
  }
} finally {
  await browser.close();
}
