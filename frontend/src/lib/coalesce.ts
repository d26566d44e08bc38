/** Runs work at once, and folds all calls made meanwhile into one more run after a pause. */
export function coalesce(work: () => Promise<void>, pauseMs: number): () => void {
  let running = false
  let wanted = false

  async function drain() {
    running = true
    try {
      while (wanted) {
        wanted = false
        await work()
        await new Promise((resolve) => setTimeout(resolve, pauseMs))
      }
    } finally {
      running = false
    }
  }

  return () => {
    wanted = true
    if (!running) void drain()
  }
}
