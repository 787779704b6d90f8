/** Finding a format by a model's name, in the built-in definitions. */

import assert from "node:assert/strict";
import { describes } from "../../assets/js/lib/model-names.js";
import { searchFormats } from "../../assets/js/page/format-search.js";

const FOLDER = new URL("../../parsers/formats/", import.meta.url);
const FORMATS = [...Deno.readDirSync(FOLDER)]
  .filter(({ name }) => name.endsWith(".json"))
  .map(({ name }) => JSON.parse(Deno.readTextFileSync(new URL(name, FOLDER))))
  .map(({ name, models, engines = {} }) => ({
    name,
    models,
    aliases: Object.values(engines).flatMap((engine) => engine.tool_parsers ?? []),
  }));

const CHECKPOINTS = {
  apertus: ["swiss-ai/Apertus-8B-Instruct-2509"],
  beam: ["Beam"],
  cohere_command3: [
    "CohereLabs/c4ai-command-r7b-12-2024",
    "CohereLabs/c4ai-command-a-03-2025",
    "CohereLabs/command-a-reasoning-08-2025",
  ],
  cohere_command4: ["Command A+", "command-a-plus", "North"],
  deepseek_v3: [
    "deepseek-ai/DeepSeek-V3-0324",
    "deepseek-ai/DeepSeek-R1",
    "deepseek-ai/DeepSeek-R1-0528-Qwen3-8B",
  ],
  deepseek_v31: ["deepseek-ai/DeepSeek-V3.1-Terminus"],
  deepseek_v32: ["deepseek-ai/DeepSeek-V3.2"],
  deepseek_v4: ["deepseek-ai/DeepSeek-V4-Flash"],
  deepseek_v41: ["DeepSeek-V4.1"],
  ernie45: ["baidu/ERNIE-4.5-21B-A3B-Thinking"],
  ergo: ["Ergo"],
  functiongemma: ["google/functiongemma-270m-it"],
  gemma4: ["google/gemma-4-31B-it", "google/gemma-4-E4B-it", "gemma4:26b"],
  gigachat3: ["ai-sage/GigaChat3-10B-A1.8B", "ai-sage/GigaChat3.1-10B-A1.8B"],
  glm45: ["zai-org/GLM-4.5-Air", "zai-org/GLM-4.6-FP8", "zai-org/GLM-4.5V", "Laguna"],
  glm47: ["zai-org/GLM-4.7-Flash", "zai-org/GLM-5", "GLM-5.3", "Ling-3.0-flash", "Spark 2.5"],
  granite: ["ibm-granite/granite-3.3-8b-instruct", "ibm-granite/granite-3.0-2b-instruct"],
  granite_20b_fc: ["ibm-granite/granite-20b-functioncalling"],
  harmony: ["openai/gpt-oss-120b", "unsloth/gpt-oss-20b-GGUF", "gpt-oss:20b"],
  hermes: [
    "NousResearch/Hermes-2-Pro-Mistral-7B",
    "NousResearch/Hermes-3-Llama-3.1-8B",
    "NousResearch/Hermes-4-70B",
    "Qwen/Qwen2.5-7B-Instruct",
    "Qwen/Qwen2.5-Coder-32B-Instruct",
    "Qwen/QwQ-32B",
    "Qwen/Qwen3-0.6B",
    "Qwen/Qwen3-235B-A22B-Thinking-2507",
    "Qwen/Qwen3-Next-80B-A3B-Instruct",
    "qwen3_8b",
    "HuggingFaceTB/SmolLM3-3B",
    "ibm-granite/granite-4.0-h-small",
    "arcee-ai/Trinity-Mini",
  ],
  hunyuan_a13b: ["tencent/Hunyuan-A13B-Instruct"],
  inkling: ["thinkingmachines/Inkling", "thinkingmachines/Inkling-2-Small"],
  internlm: ["internlm/internlm2_5-7b-chat", "internlm/Intern-S1-mini"],
  kimi_k2: ["moonshotai/Kimi-K2-Instruct-0905", "moonshotai/Kimi-K2.5", "moonshotai/Kimi-K2.6"],
  kimi_k3: ["Kimi-K3"],
  lfm2: ["LiquidAI/LFM2-1.2B", "LiquidAI/LFM2.5-1.2B-Instruct"],
  llama3_function: ["meetkai/functionary-small-v3.1"],
  llama3_json: [
    "meta-llama/Meta-Llama-3.1-8B-Instruct",
    "meta-llama/Llama-3.2-3B-Instruct",
    "meta-llama/Llama-3.3-70B-Instruct",
    "llama-v3p1-8b-instruct",
  ],
  longcat: ["meituan-longcat/LongCat-Flash-Chat"],
  mimo: ["XiaomiMiMo/MiMo-V2-Flash"],
  minimax_m2: ["MiniMaxAI/MiniMax-M2", "MiniMaxAI/MiniMax-M2.5"],
  mistral: [
    "Mixtral",
    "mistralai/Mixtral-8x22B-Instruct-v0.1",
    "mistralai/Mistral-7B-Instruct-v0.3",
    "mistralai/Mistral-Small-3.2-24B-Instruct-2506",
    "mistralai/Magistral-Small-2509",
    "mistralai/Ministral-3-8B-Instruct-2512",
    "mistralai/Devstral-Small-2507",
  ],
  muse: ["Muse-Glimmer-30B", "Muse Spark"],
  olmo3: ["allenai/Olmo-3-7B-Instruct", "allenai/Olmo-3.1-32B-Instruct"],
  phi4_mini_json: ["microsoft/Phi-4-mini-instruct"],
  plamo3: ["pfnet/plamo-3-610m-fin-instruct"],
  pythonic: ["meta-llama/Llama-4-Scout-17B-16E-Instruct", "Team-ACE/ToolACE-2-Llama-3.1-8B"],
  qwen3_coder: [
    "Qwen/Qwen3-Coder-30B-A3B-Instruct",
    "Qwen/Qwen3.5-9B",
    "Qwen/Qwen3.6-35B-A3B",
    "Qwen3.8",
    "stepfun-ai/Step-3.5-Flash",
    "nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16",
    "granite-4.2-8b",
    "arcee-ai/Trinity-Large-Thinking",
  ],
  zaya: ["Zyphra/ZAYA1-8B"],
  gigachat35: ["GigaChat3.5", "GigaChat 4"],
  ernie55: ["ERNIE-5.5-Flash"],
  step3: ["stepfun-ai/step3"],
  iquest_q1: ["IQuest-Q1"],
  hy_v3: ["tencent/Hy3", "tencent/Hy3-preview"],
  hy_v4: ["Hy4-preview"],
  xing4_0: ["Xing4.0"],
  k2_horizon: ["IFM/K2-Horizon"],
  dots: ["dots3"],
  minicpm5: ["openbmb/MiniCPM5-1B"],
  minimax_m3: ["MiniMaxAI/MiniMax-M3"],
  seed_oss: ["ByteDance-Seed/Seed-OSS-36B-Instruct"],
  xlam: ["Salesforce/Llama-xLAM-2-8b-fc-r", "Salesforce/xLAM-2-3b-fc-r"],
};

/** Each is near a model that we list, and writes another format or none. */
const UNKNOWN = [
  "google/gemma-3-27b-it",
  "google/gemma-3-4b-it",
  "google/gemma-2-9b-it",
  "meta-llama/Llama-2-7b-chat-hf",
  "meta-llama/Meta-Llama-3-8B-Instruct",
  "Qwen/Qwen1.5-4B-Chat",
  "zai-org/glm-4-9b-chat",
  "deepseek-ai/DeepSeek-V2.5",
  "deepseek-ai/deepseek-coder-33b-instruct",
  "ibm-granite/granite-3b-code-instruct-2k",
  "CohereLabs/c4ai-command-r-plus",
  "microsoft/Phi-3.5-mini-instruct",
  "allenai/OLMo-2-1124-7B-Instruct",
  "MiniMaxAI/MiniMax-M1-80k",
  "moonshotai/Kimi-VL-A3B-Instruct",
  "HuggingFaceTB/SmolLM2-135M-Instruct",
  "openai-community/gpt2-xl",
];

function found(query, formats = FORMATS) {
  return searchFormats(formats, query).map(({ name }) => name);
}

function withAndWithoutOwner(name) {
  return [name, name.split("/").at(-1)];
}

Deno.test("a checkpoint's format comes first, in whatever order the formats are", () => {
  for (const [format, names] of Object.entries(CHECKPOINTS)) {
    for (const name of names.flatMap(withAndWithoutOwner)) {
      assert.equal(found(name)[0], format, name);
      assert.equal(found(name.toUpperCase(), FORMATS.toReversed())[0], format, name);
    }
  }
});

Deno.test("a model that no format lists finds nothing", () => {
  for (const name of [...UNKNOWN.flatMap(withAndWithoutOwner), "microsoft/phi-4"]) {
    assert.deepEqual(found(name), [], name);
  }
});

Deno.test("every format is found by its name, and by each model that it lists", () => {
  for (const { name, models } of FORMATS) {
    assert.equal(found(name)[0], name);
    for (const entry of models.split(", ")) {
      const first = entry.replace(/ (and later|to .*)$/, "").replace(".x", ".1");
      assert.ok(found(`owner/${first}-7B-Instruct`).includes(name), entry);
    }
  }
});

Deno.test("a name is found while it is typed, by an engine's word, and in an address", () => {
  assert.deepEqual(found("gemm"), ["gemma4", "functiongemma"]);
  assert.deepEqual(found("qwen"), ["hermes", "qwen3_coder"]);
  assert.deepEqual(found("qwen3_xml")[0], "qwen3_coder");
  assert.deepEqual(found("https://hub.example/Qwen/Qwen3.5-9B/tree/main"), ["qwen3_coder"]);
  assert.equal(found(" / ").length, FORMATS.length);
});

Deno.test("versions are compared as numbers, and a size is not one", () => {
  const fits = (entry) =>
    ["H-2", "H-2.0", "H-2.9", "H-2.10", "H-3", "H-2B"].filter((name) => describes(entry, name));
  assert.deepEqual(fits("H 2"), ["H-2", "H-2.0"]);
  assert.deepEqual(fits("H 2.x"), ["H-2", "H-2.0", "H-2.9", "H-2.10"]);
  assert.deepEqual(fits("H 2.1 to 2.9"), ["H-2.9"]);
  assert.deepEqual(fits("H 2.10 and later"), ["H-2.10", "H-3"]);
  assert.deepEqual(fits(""), []);
});
