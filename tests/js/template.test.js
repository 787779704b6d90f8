import assert from "node:assert/strict";
import { readRunFile, writeRunFile } from "../../assets/js/history/run-file.js";
import { chosenIn } from "../../assets/js/page/chosen-settings.js";
import { takeLink, writeLink } from "../../assets/js/share/link.js";
import { looksLikeATemplate } from "../../assets/js/template/taking.js";
import { toneOfReport } from "../../assets/js/template/template-report.js";
import CASES from "./template-or-output.json" with { type: "json" };
import { useAddress } from "./browser.js";
import { Browser, CATALOG } from "./tab.js";

const TEMPLATE = "{% for message in messages %}{{ message.content }}{% endfor %}";
const OTHER = "{% for turn in messages %}<turn>{{ turn.content }}</turn>{% endfor %}";

Deno.test("a template is told from an output that holds Jinja", () => {
  for (const text of CASES.templates) assert.ok(looksLikeATemplate(text), text);
  for (const text of CASES.outputs) assert.ok(!looksLikeATemplate(text), text);
});

Deno.test("a template given as the output replaces an example, and all that it brought", async () => {
  const tab = await (await new Browser().open("")).paste(TEMPLATE);
  const { source, format, tools, chat_template } = tab.requests.at(-1);
  assert.deepEqual([source, format, tools, chat_template], ["", "auto", null, TEMPLATE]);
});

Deno.test("the user's output stays beside a template, which lasts for their next text", async () => {
  const tab = await (await new Browser().open("")).paste("mine");
  await tab.paste(TEMPLATE);
  assert.deepEqual([tab.inputs.value.source, tab.inputs.value.chat_template], ["mine", TEMPLATE]);
  await tab.paste("quite another text");
  const reloaded = await tab.reload("");
  assert.equal(reloaded.requests.at(-1).chat_template, TEMPLATE);
  const chosen = chosenIn(reloaded.inputs.value);
  assert.deepEqual(chosen, [{ words: "chat template", clearing: { chat_template: "" } }]);
});

Deno.test("a template that is put in the editor leaves the definition as it was", async () => {
  const tab = await (await new Browser().open("")).choose({ definition: "{}" });
  tab.inputs.replace({ definition: TEMPLATE });
  const { definition, chat_template } = (await tab.settled()).inputs.value;
  assert.deepEqual([definition, chat_template], ["{}", TEMPLATE]);
});

Deno.test("a template's sample goes with it, and both stay in the history", async () => {
  const tab = await (await new Browser().open("")).paste(TEMPLATE);
  tab.session.openSample({ source: "a sample", tools: "[]", raw: true });
  assert.equal((await tab.settled()).requests.at(-1).chat_template, TEMPLATE);
  await tab.paste(OTHER);
  const { source, tools, chat_template } = tab.inputs.value;
  assert.deepEqual([source, tools, chat_template], ["", "", OTHER]);
  const before = await tab.take("Back to the previous run");
  assert.deepEqual([before.source, before.chat_template], ["a sample", TEMPLATE]);
});

Deno.test("a run that was stored with no template opens", async () => {
  const browser = new Browser();
  const tab = await (await browser.open("")).paste("mine");
  for (const key of Object.keys(browser.items)) {
    browser.items[key] = browser.items[key].replace('"chat_template":"",', "");
  }
  assert.ok(!JSON.stringify(browser.items).includes("chat_template"));
  assert.equal((await tab.revive("")).inputs.value.source, "mine");
});

Deno.test("only a link with a template has version 2, and a run's file holds one too", async () => {
  const inputs = { source: "a", chat_template: TEMPLATE };
  assert.match(await writeLink({ ...inputs, chat_template: "" }, 1000), /^#v1\./);
  const fragment = await writeLink(inputs, 1000);
  assert.match(fragment, /^#v2\./);
  useAddress(fragment);
  assert.equal((await takeLink(1000)).inputs.chat_template, TEMPLATE);
  const { text } = writeRunFile({ inputs, name: "", step: 0 });
  assert.equal(readRunFile(text, CATALOG.limits).inputs.chat_template, TEMPLATE);
});

Deno.test("a template's report is green only if nothing is wrong or unproven", () => {
  const isGreen = (outcome, losses = [], findings = []) =>
    toneOfReport({ inferred: { outcome, losses }, findings }) === "content";
  assert.ok(isGreen("built_in") && isGreen("defined"));
  assert.ok(!isGreen("unproven") && !isGreen("no_calls"));
  assert.ok(!isGreen("defined", ["lost"]) && !isGreen("built_in", [], [{}]));
});
