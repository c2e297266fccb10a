// oidc-provider, a certified OpenID provider, for tests/slow/test_sign_on.py: `node provider.js PORT REDIRECT_URI`.
// POST /control takes {accounts?, forge?, rotate?}.

import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, redirectUri] = process.argv.slice(2);
const issuer = `http://127.0.0.1:${port}`;
const stored = new Map();
let accounts = {};
// Claims that replace those of each ID token, which is then signed again with the real key.
let forge = null;
let privateKey, provider, handle;

/** Keeps grants through a rotation of keys, which needs a new Provider. */
function adapter(model) {
  const all = () => [...stored].filter(([key]) => key.startsWith(`${model}:`));
  return {
    upsert: async (id, payload) => void stored.set(`${model}:${id}`, payload),
    find: async (id) => stored.get(`${model}:${id}`),
    findByUid: async (uid) => all().find(([, payload]) => payload.uid === uid)?.[1],
    consume: async (id) => void Object.assign(stored.get(`${model}:${id}`), { consumed: true }),
    destroy: async (id) => void stored.delete(`${model}:${id}`),
    async revokeByGrantId(grantId) {
      for (const [key, payload] of all()) if (payload.grantId === grantId) stored.delete(key);
    },
  };
}

function forged(token) {
  const [header, body] = token.split(".");
  const claims = { ...JSON.parse(Buffer.from(body, "base64url")), ...forge };
  const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
}

function startWithNewKey() {
  ({ privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 }));
  provider = new Provider(issuer, {
    adapter,
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: randomUUID() }] },
    cookies: { keys: ["for-the-tests"] },
    clients: [
      {
        client_id: "askrelay",
        client_secret: "a secret+with/odd:signs%",
        redirect_uris: [redirectUri],
        grant_types: ["authorization_code", "refresh_token"],
      },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    // Its own pages load fonts from the internet.
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) =>
      accounts[sub] ? { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) } : undefined,
  });
  provider.use(async (context, next) => {
    await next();
    if (forge && context.body?.id_token) context.body.id_token = forged(context.body.id_token);
  });
  handle = provider.callback();
}

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end(`<form method="post"><input name="account" aria-label="Account"><button>Continue</button>`);
  }
  const accountId = new URLSearchParams(await text(request)).get("account");
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

async function control(request, response) {
  const wanted = await json(request);
  accounts = { ...accounts, ...wanted.accounts };
  forge = wanted.forge;
  if (wanted.rotate) startWithNewKey();
  response.end();
}

startWithNewKey();
createServer((request, response) => {
  if (request.url === "/control") return control(request, response);
  return request.url.startsWith("/interaction/") ? interact(request, response) : handle(request, response);
}).listen(port, "127.0.0.1");
