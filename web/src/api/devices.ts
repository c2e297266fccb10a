import { request } from "./http";
import type { Device, Pairing } from "./types";

const devicePath = (id: string) => `devices/${encodeURIComponent(id)}`;

export const listDevices = async () =>
  (await request<{ devices: Device[] }>("GET", "devices")).devices;

export const patchDevice = (id: string, change: Partial<Pick<Device, "name" | "hideText">>) =>
  request<Device>("PATCH", devicePath(id), change);

export const deleteDevice = (id: string) => request<void>("DELETE", devicePath(id));

export const createPairing = () => request<Pairing>("POST", "pairings", {});

export const getVapidKey = async () =>
  (await request<{ publicKey: string }>("GET", "vapid-public-key")).publicKey;

export const subscribePush = (subscription: PushSubscriptionJSON & { language: string }) =>
  request<Device>("POST", "push/subscribe", subscription);

export const unsubscribePush = (endpoint: string) =>
  request<void>("POST", "push/unsubscribe", { endpoint });

export const sendTestPush = (deviceId: string) =>
  request<{ devices: number }>("POST", "push/test", { deviceId });
