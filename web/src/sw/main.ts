import { answerFrom } from "./answering";
import { showPush } from "./notifications";
import { dropOldVersions, keepFiles, respond } from "./offline";
import { subscribeAgain } from "./resubscribing";
import { worker } from "./scope";
import { announceVersion, openApp } from "./windows";

// A new worker takes over at once, which reloads nothing: each page picks its own moment for that.
worker.addEventListener("install", (event) => {
  event.waitUntil(keepFiles().then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([dropOldVersions(), worker.clients.claim()]).then(announceVersion));
});

worker.addEventListener("fetch", (event) => {
  const response = respond(event.request);
  if (response) event.respondWith(response);
});

worker.addEventListener("push", (event) => event.waitUntil(showPush(event)));

worker.addEventListener("notificationclick", (event) => {
  const { notification, action } = event;
  notification.close();
  event.waitUntil(action ? answerFrom(notification, action) : openApp(notification.data?.hash));
});

worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(subscribeAgain()));
