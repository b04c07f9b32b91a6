// Drives one Chromium through its DevTools protocol, with real keys, clicks and history.
//   require(".../browser.js")(async (page) => { await page.open("a.html"); ... });
// An error on the page is printed, and fails the run.
const { spawn } = require("node:child_process");
const { mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { pathToFileURL } = require("node:url");

const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37,
  ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

// For the functions that run in the page.
const HELPERS = `
  window.nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.all = (selector, within = document) => [...within.querySelectorAll(selector)];
  window.texts = (selector, within) => all(selector, within).map((node) =>
    node.textContent).join("|");`;

class Page {
  constructor(home) {
    this.browser = spawn("chromium", ["--headless", "--disable-gpu", "--no-first-run",
      "--disable-background-networking", "--disable-component-update", "--disable-sync",
      "--remote-debugging-pipe", `--user-data-dir=${home}`,
      ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.waiting = new Map();
    this.calls = 0;
    let rest = "";
    this.browser.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive({ id, method, params, result, error }) {
    if (method === "Runtime.exceptionThrown") {
      console.log("error:", params.exceptionDetails.exception.description);
      this.hasFailed = true;
    }
    this.waiting.get(id ?? method)?.(result, error);
    this.waiting.delete(id ?? method);
  }

  next(key) {
    return new Promise((resolve, reject) =>
      this.waiting.set(key, (result, error) =>
        (error ? reject(Error(error.message)) : resolve(result))));
  }

  call(method, params = {}) {
    const message = { id: ++this.calls, method, params, sessionId: this.sessionId };
    this.browser.stdio[3].write(`${JSON.stringify(message)}\0`);
    return this.next(message.id);
  }

  async start() {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    Object.assign(this, await this.call("Target.attachToTarget", { targetId, flatten: true }));
    await this.call("Page.enable");
    await this.call("Runtime.enable");
    await this.call("Emulation.setFocusEmulationEnabled", { enabled: true });
    await this.call("Page.addScriptToEvaluateOnNewDocument", { source: HELPERS });
    await this.resize(1280);
  }

  close() {
    this.sessionId = undefined;
    this.call("Browser.close");
  }

  resize(width, height = 900) {
    return this.call("Emulation.setDeviceMetricsOverride",
      { width, height, deviceScaleFactor: 1, mobile: false });
  }

  load(method, params) {
    return Promise.all([this.next("Page.loadEventFired"), this.call(method, params)]);
  }

  // Loads it anew, as from a link.
  async open(place, fragment = "") {
    const url = place.startsWith("http:") ? place : pathToFileURL(place).href;
    await this.load("Page.navigate", { url: "about:blank" });
    await this.load("Page.navigate", { url: url + fragment });
  }

  reload() {
    return this.load("Page.reload");
  }

  // Runs a function in the page, once the next frame is drawn, and returns its result.
  async run(action, ...values) {
    const call = `(${action})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.call("Runtime.evaluate", {
      expression: `nextFrame().then(() => ${call})`,
      awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw Error(exceptionDetails.exception.description);
    return result.value;
  }

  async say(title, action, ...values) {
    console.log(title, ...[await this.run(action, ...values)].flat());
  }

  async sayTexts(title, selector) {
    await this.say(title, (wanted) => window.texts(wanted), selector);
  }

  back() {
    return this.run(() => new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      history.back();
    }));
  }

  async press(...keys) {
    for (const key of keys) {
      const event = { key, windowsVirtualKeyCode: KEY_CODES[key] };
      const text = key === "Enter" ? "\r" : KEY_CODES[key] ? undefined : key;
      await this.call("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
      await this.call("Input.dispatchKeyEvent", { type: "keyUp", ...event });
    }
  }

  // The first element that matches, and has the text if one is given.
  async hover(selector, text = null) {
    const [x, y] = await this.run((wanted, content) => {
      const node = window.all(wanted).find((each) => [null, each.textContent].includes(content));
      node.scrollIntoView({ block: "nearest" });
      const box = node.getBoundingClientRect();
      return [box.left + box.width / 2, box.top + box.height / 2];
    }, selector, text);
    await this.call("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
    return { x, y };
  }

  async click(selector, text) {
    const event = { ...await this.hover(selector, text), button: "left", clickCount: 1 };
    await this.call("Input.dispatchMouseEvent", { type: "mousePressed", ...event });
    await this.call("Input.dispatchMouseEvent", { type: "mouseReleased", ...event });
  }

  async screenshot(path) {
    writeFileSync(path, (await this.call("Page.captureScreenshot")).data, "base64");
  }
}

module.exports = async (drive) => {
  const home = mkdtempSync(`${tmpdir()}/libprof-chromium-`);
  const page = new Page(home);
  const closed = new Promise((resolve) => page.browser.on("close", resolve));
  process.exitCode = 1; // should the browser die, and leave nothing to wait for
  try {
    await page.start();
    await drive(page);
    process.exitCode = page.hasFailed ? 1 : 0;
  } finally {
    page.close();
    await closed;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
};
