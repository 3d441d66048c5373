// The page in Chromium. The parts share one process, and so one browser.
import "./page/playing.js";
import "./page/recent-games.js";
import "./page/files.js";
import "./page/own-ai.js";
import "./page/offline.js";
import "./page/screens.js";
import "./page/learning.js";
import "./page/online.js";
