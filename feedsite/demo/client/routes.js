// The screen for each address. A screen is called with the groups of its pattern, decoded.

import { followers, following, groupRequests } from "./screens/connections.js";
import { explore, search, suggestions, tagged } from "./screens/explore.js";
import { groups } from "./screens/groups.js";
import { forYou, homeFeed } from "./screens/home.js";
import { liked, saved } from "./screens/kept.js";
import { notifications } from "./screens/notifications.js";
import { switchAccount } from "./screens/picker.js";
import { profile } from "./screens/profile.js";
import { blocked, muted, requests, settings } from "./screens/settings.js";
import { thread } from "./screens/thread.js";

export const ROUTES = [
  [/^\/$/, () => homeFeed("ranked")],
  [/^\/latest$/, () => homeFeed("latest")],
  [/^\/for-you$/, forYou],
  [/^\/posts\/(\d+)$/, thread],
  [/^\/explore$/, explore],
  [/^\/explore\/people$/, suggestions],
  [/^\/explore\/search\/(posts|accounts)\/(.+)$/, search],
  [/^\/explore\/tags\/(.+)$/, tagged],
  [/^\/groups$/, groups],
  [/^\/accounts\/([^/]+)$/, profile],
  [/^\/accounts\/([^/]+)\/followers$/, followers],
  [/^\/accounts\/([^/]+)\/following$/, following],
  [/^\/accounts\/([^/]+)\/requests$/, groupRequests],
  [/^\/notifications$/, notifications],
  [/^\/saved$/, saved],
  [/^\/saved\/likes$/, liked],
  [/^\/settings$/, settings],
  [/^\/settings\/requests$/, requests],
  [/^\/settings\/muted$/, muted],
  [/^\/settings\/blocked$/, blocked],
  [/^\/switch$/, switchAccount],
];
