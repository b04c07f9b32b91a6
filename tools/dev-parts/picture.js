// node picture.js PAGE PNG: takes the manual's picture of a page, at 1280 pixels.
const [page, picture] = process.argv.slice(2);

require("../../test/prof/Inputs/browser.js")(async (browser) => {
  await browser.call("Emulation.setScrollbarsHidden", { hidden: true });
  await browser.resize(1280, 1100);
  await browser.open(page);
  await browser.run(() => "once the names are fitted");
  await browser.screenshot(picture);
});
