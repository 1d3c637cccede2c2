// One process and one browser for all. The tour comes first, since the others change the shop.
import "./tasks/tour.js";
import "./tasks/shell.js";
import "./tasks/architecture.js";
import "./tasks/fleet.js";
import "./tasks/memory.js";
import "./tasks/decisions.js";
import "./tasks/inbox.js";
import "./tasks/runs.js";
import "./tasks/settings.js";
