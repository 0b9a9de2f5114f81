import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "crates/leapers-cli/tests/page",
  forbidOnly: true,
  reporter: "dot",
  workers: 1,
  use: {
    viewport: { width: 1200, height: 800 },
    // Without CHROMIUM, Playwright uses its own build.
    launchOptions: { executablePath: process.env.CHROMIUM || undefined },
  },
});
