// Firefox and WebKit, through WebDriver. Their drivers must be on PATH, and WebKit needs a display.
import { spawn } from "node:child_process";
import { Builder, By, Key, until } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const PATIENCE_MS = 30_000;

const BROWSERS = {
  Firefox: {
    command: "geckodriver",
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  WebKit: { command: "WebKitWebDriver", capabilities: { browserName: "MiniBrowser" } },
};

/** A browser with a fresh profile, as a person uses it. */
export class Browser {
  static async start(name) {
    const { command, capabilities } = BROWSERS[name];
    const port = await findFreePort("127.0.0.1");
    const url = `http://127.0.0.1:${port}`;
    const service = spawn(command, ["--host=127.0.0.1", `--port=${port}`], { stdio: "ignore" });
    process.on("exit", () => service.kill());
    await waitForServer(url, PATIENCE_MS);
    const driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    return Object.assign(new Browser(), { name, service, driver });
  }

  async quit() {
    await this.driver.quit();
    this.service.kill();
  }

  find(locator) {
    return this.driver.wait(until.elementLocated(locator), PATIENCE_MS, undefined, 50);
  }

  texts(selector) {
    const read = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
    return this.driver.executeScript(read, selector);
  }

  /** Waits until the status, or another part of the page, says this. */
  async sees(text, part = "#status") {
    let shown;
    const says = async () => (shown = (await this.texts(part)).join()).includes(text);
    await this.driver.wait(says, PATIENCE_MS, () => `${this.name}: ${part} says "${shown}", not "${text}"`, 50);
  }

  /** Waits until the service worker has taken over. */
  keepsACopy() {
    const isControlled = () => navigator.serviceWorker.controller !== null;
    return this.driver.wait(() => this.driver.executeScript(isControlled), PATIENCE_MS, undefined, 50);
  }

  /** Presses buttons by keyboard, in the open dialog if there is one. */
  async press(...names) {
    for (const name of names) {
      const path = `(//dialog | //main[not(//dialog)])//button[normalize-space() = "${name}" or @aria-label = "${name}"]`;
      await (await this.find(By.xpath(path))).sendKeys(Key.ENTER);
    }
  }

  async choose(...names) {
    for (const name of names) await (await this.find(By.xpath(`//label[normalize-space() = "${name}"]`))).click();
  }

  /** Plays a move, as soon as its piece can be picked up. */
  async play(move, { isDragged = false } = {}) {
    const start = await this.find(By.css(`.own[data-square=${move.slice(0, 2)}]`));
    const end = await this.find(By.css(`[data-square=${move.slice(2)}]`));
    const mouse = this.driver.actions({ async: true }).move({ origin: start, duration: 0 }).press();
    if (!isDragged) mouse.release();
    mouse.move({ origin: end, duration: 0 });
    if (!isDragged) mouse.press();
    await mouse.release().perform();
  }
}
