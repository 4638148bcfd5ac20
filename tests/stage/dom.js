// Import this first, in a test of a module that needs `document`, `location`, `history` or storage. It has no layout.
import { GlobalRegistrator } from "@happy-dom/global-registrator";
import { after } from "node:test";

GlobalRegistrator.register({ url: "http://localhost/pendulum" });
after(() => GlobalRegistrator.unregister());
