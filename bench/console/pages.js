// Opens pages of the console, and prints as JSON how long their content took to be painted.

import { chromium } from "playwright-core";

const [executablePath, link, list, rounds, folder] = process.argv.slice(2);
const pages = JSON.parse(list);

/** Runs in the page, from before its first script. */
function watch() {
  window.paintOf = (selector) =>
    new Promise((resolve) => {
      const look = () => (document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
      look();
    });
  window.painted = window.paintOf(sessionStorage.wanted ?? "main h1");
}

/** Runs in the page, and goes to another as a link does. */
async function move({ path, wanted }) {
  document.querySelector("main .empty")?.classList.remove("empty"); // or it would pass for the next page's
  const start = performance.now();
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
  return (await window.paintOf(wanted)) - start;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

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

  const visits = [];
  for (const { name, path, wanted } of pages) visits.push({ name, first: await load(path, wanted) });
  await load("/memory", ".row");
  await page.getByText("Counting…").waitFor({ state: "detached", timeout: 600_000 });

  const [loads, moves] = [pages.map(() => []), pages.map(() => [])];
  for (let round = 0; round < Number(rounds); round++) {
    await load("/settings", "main h1");
    await page.waitForTimeout(2000); // a person looks before going on
    for (const [i, { path, wanted }] of pages.entries()) {
      await page.evaluate(move, { path: "/nowhere", wanted: "main .empty" }); // so that nothing of the last page is shown
      await page.getByText("There is no such page").waitFor();
      moves[i].push(await page.evaluate(move, { path, wanted }));
    }
    for (const [i, { name, path, wanted }] of pages.entries()) {
      loads[i].push(await load(path, wanted));
      if (round === 0) await page.screenshot({ path: `${folder}/${name.replace(/\W+/g, "-")}.png` });
    }
  }
  for (const [i, visit] of visits.entries()) Object.assign(visit, { load: median(loads[i]), move: median(moves[i]) });
  console.log(JSON.stringify(visits));
} finally {
  await browser.close();
}
