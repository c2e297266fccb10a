import { en } from "./en";
import { locale } from "./locale";
import { pt } from "./pt";

export { locale };

export const t = locale.startsWith("pt") ? pt : en;
