/** A function that runs `action` shortly, once for however many calls come in the meantime. */
export function soon(action: () => void, afterMs: number): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      action();
    }, afterMs);
  };
}
