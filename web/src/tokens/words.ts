import { translated } from "../i18n";

export const w = translated({
  en: {
    title: "Your agents' tokens",
    add: {
      title: "Connect an agent",
      body: "A token lets an agent ask you. It can never answer.",
    },
    lasts: "Expires after",
    days: (count: number) => `${count} days`,
    year: "1 year",
    expires: (when: string) => `Expires ${when}`,
    system: "System",
  },
  pt: {
    title: "Tokens dos seus agentes",
    add: {
      title: "Conecte um agente",
      body: "Com um token, um agente pode perguntar a você. Ele nunca pode responder.",
    },
    lasts: "Expira em",
    days: (count) => `${count} dias`,
    year: "1 ano",
    expires: (when) => `Expira em ${when}`,
    system: "Sistema",
  },
});
