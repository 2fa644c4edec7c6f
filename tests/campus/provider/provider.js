// The certified provider from npm, with its own sign-in pages. Any password opens any login.
// The paths under /test set what it says about a subject, and replace its key.
import Provider from "oidc-provider";
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";

const port = Number(Deno.args[0]);
const people = new Map();

function newProvider() {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const client = { application_type: "native", redirect_uris: ["http://127.0.0.1/sign-on/callback"] }; // any port
  return new Provider(`http://localhost:${port}`, {
    clients: [
      { ...client, client_id: "lab", client_secret: "a secret: 100%+" },
      { ...client, client_id: "public", token_endpoint_auth_method: "none" },
    ],
    jwks: { keys: [key] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
  }).callback();
}

let handle = newProvider();
createServer((request, response) => {
  const url = new URL(request.url, "http://localhost");
  response.setHeader("Content-Security-Policy", "default-src 'self' 'unsafe-inline'"); // Its pages name a font's site.
  if (url.pathname === "/test/person") people.set(url.searchParams.get("sub"), JSON.parse(url.searchParams.get("claims")));
  else if (url.pathname === "/test/new-key") handle = newProvider();
  else if (url.pathname !== "/favicon.ico") return handle(request, response);
  response.end();
}).listen(port, "127.0.0.1");
