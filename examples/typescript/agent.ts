// An agent whose refunds a person approves in askrelay. docs/frameworks.md walks through it.
//
//   npx openapi-typescript "$ASKRELAY_URL/v1/openapi.json" --output askrelay.d.ts
//   node agent.ts "Refund order A-17 in full. It cost 40 euros."

import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import createClient from "openapi-fetch";
import type { components, paths } from "./askrelay.d.ts";

type Question = components["schemas"]["Question"];
type Input = Record<string, unknown>;

const askrelay = createClient<paths>({
  baseUrl: process.env.ASKRELAY_URL ?? "http://localhost:3010",
  headers: { Authorization: `Bearer ${process.env.ASKRELAY_TOKEN}` },
});

/** Waits in short requests, since Node's fetch gives up after 300 s and many proxies after 30. */
async function ending(question: Question): Promise<Question> {
  const params = { path: { id: question.id }, query: { wait: 25 } };
  while (question.status === "pending") {
    const reply = await askrelay.GET("/v1/questions/{id}", { params }).catch(() => undefined);
    if (reply?.data) question = reply.data;
    else if (reply && reply.response.status < 429) throw new Error(JSON.stringify(reply.error));
    // The server is busy or restarting, and still has the question.
    else await sleep(1000);
  }
  return question;
}

/** Runs the tool only if a person allows it, and as they edited it. Returns what the model is told. */
async function runIfAllowed(tool: (input: Input) => string, input: Input): Promise<string> {
  const body = { permission: { toolName: tool.name, input } };
  const asked = await askrelay.POST("/v1/questions", { body });
  if (!asked.data) throw new Error(JSON.stringify(asked.error));
  const { status, answer, note } = await ending(asked.data);
  if (status !== "answered") return `Not approved: the question was ${status}. ${note ?? ""}`;
  // An answer's type follows from what was asked.
  const { behavior, updatedInput } = answer as components["schemas"]["Decision"];
  if (behavior !== "allow") return `A person denied this. ${note ?? ""}`;
  return tool(updatedInput ?? input);
}

function refund({ order, euros }: Input): string {
  if (typeof order !== "string" || !Number.isInteger(euros)) {
    return "Nothing was refunded: `order` must be a string and `euros` an integer.";
  }
  console.log(`Refunding ${euros} euros on ${order}.`);
  return `Refunded ${euros} euros on ${order}.`;
}

const tools: OpenAI.Responses.Tool[] = [
  {
    type: "function",
    name: "refund",
    description: "Pay a customer back.",
    strict: true,
    parameters: {
      type: "object",
      properties: { order: { type: "string" }, euros: { type: "integer" } },
      required: ["order", "euros"],
      additionalProperties: false,
    },
  },
];
const openai = new OpenAI();
const prompt = process.argv.slice(2).join(" ");
if (!prompt) throw new Error("Give a prompt as the argument.");
const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: prompt }];

while (true) {
  const response = await openai.responses.create({ model: "gpt-6.1-sol", tools, input });
  const calls = response.output.filter((item) => item.type === "function_call");
  if (calls.length === 0) {
    console.log(response.output_text);
    break;
  }
  input.push(...toResponseInputItems(response.output));
  for (const call of calls) {
    const output = await runIfAllowed(refund, JSON.parse(call.arguments));
    input.push({ type: "function_call_output", call_id: call.call_id, output });
  }
}
