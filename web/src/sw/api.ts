/** A worker is stopped about half a minute after its event, and must have reported by then. */
const TIMEOUT_MS = 8000;

/** Throws unless the reply is JSON, so a proxy's sign-in page is never taken for ours. */
export async function call<T>(path: string, body?: object): Promise<{ ok: boolean; content: T }> {
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    cache: "no-store",
    redirect: "error",
    headers: body ? { "Content-Type": "application/json" } : {},
    body: body ? JSON.stringify(body) : null,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return { ok: response.ok, content: await response.json() };
}
