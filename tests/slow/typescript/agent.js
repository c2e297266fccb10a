// `node agent.js URL QUESTION` makes one call with the official client, as it comes, and prints its outcome.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, question] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${process.env.ASKRELAY_TOKEN}` };
const client = new Client({ name: "typescript-agent", version: "1" });

await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
// Listing the tools makes the client check the result against its schema.
await client.listTools();
const result = await client.callTool({ name: "ask_user", arguments: { question } });
console.log(JSON.stringify(result.structuredContent));
await client.close();
