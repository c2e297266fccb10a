import { locale } from "../i18n";

const en = {
  title: "Approvals",
  count: (count: number, needed: number) => `${count} of ${needed} approvals`,
  rule: (needed: number) => `${needed} different people must say yes. One no ends it.`,
  you: "you",
  yesFrom: (names: string) => `Yes from ${names}.`,
  startedAgain: "An edit started the count again.",
  notes: "The approvers' notes",
  done: "Your part is done",
  waiting: (count: number) =>
    `The agent hears nothing until ${count} more ${count > 1 ? "people say" : "person says"} yes.`,
};

const pt: typeof en = {
  title: "Aprovações",
  count: (count, needed) => `${count} de ${needed} aprovações`,
  rule: (needed) => `${needed} pessoas diferentes precisam dizer sim. Um não encerra.`,
  you: "você",
  yesFrom: (names) => `Sim de ${names}.`,
  startedAgain: "Uma edição reiniciou a contagem.",
  notes: "Notas de quem aprovou",
  done: "Você já fez a sua parte",
  waiting: (count) =>
    `O agente só saberá quando mais ${count} ${count > 1 ? "pessoas disserem" : "pessoa disser"} sim.`,
};

export const w = locale.startsWith("pt") ? pt : en;
