// `node oauth_agent.js URL QUESTION METHOD [DOCUMENT]` connects the official client by OAuth, and prints an answer.
// It prints the address that a browser must open, and reads from stdin the one at which the browser ended.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, question, method, clientMetadataUrl] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1:4000/callback";
const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadataUrl,
  clientMetadata: { client_name: "TypeScript agent", redirect_uris: [redirectUrl], token_endpoint_auth_method: method },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => Object.assign(saved, { client }),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => Object.assign(saved, { tokens }),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => Object.assign(saved, { verifier }),
  redirectToAuthorization: (address) => console.log(address.href),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "typescript-agent", version: "1" });

const first = newTransport();
await newClient()
  .connect(first)
  .catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
const [line] = await once(createInterface({ input: process.stdin }), "line");
await first.finishAuth(new URL(line).searchParams.get("code"));

const client = newClient();
await client.connect(newTransport());
// A refused access token makes the client refresh.
saved.tokens.access_token += "spoiled";
console.log((await client.callTool({ name: "ask_user", arguments: { question } })).structuredContent.answer);
await client.close();
process.exit();
