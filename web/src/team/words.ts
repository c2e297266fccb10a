import { locale } from "../i18n";

const en = {
  you: "you",
  isFor: (names: string) => `For ${names}`,
  viewing: (names: string, count: number) => `${names} ${count > 1 ? "have" : "has"} it open`,
  route: "Route",
  handedBy: (person: string, names: string) => `${person} handed it to ${names}`,
  escalated: (names: string) => `Escalated to ${names}`,
  orphaned: (names: string) => `Its recipients were removed, so it went to ${names}`,
  tooFew: (names: string) => `Too few people were left, so it also went to ${names}`,
  moved: (names: string) => `Sent to ${names}`,

  handOver: "Hand over",
  handOverTo: (name: string) => `Hand over to ${name}`,
  handedOver: (name: string) => `Handed over to ${name}`,
  recipient: "Person or group",
  find: "Find a name",
  noMatch: "No name matches.",
  nobodyElse: "There is nobody else to hand it to.",
  group: "Group",
  notePlaceholder: "A note for them (optional)",

  away: "Away",
  setAway: "Away until…",
  awayWhy:
    "You get no notifications. Questions still show here, and escalation does not wait for you.",
  awayUntil: (moment: string) => `Away until ${moment}`,
  presets: { hour: "In an hour", hours: "In 4 hours", tomorrow: "Tomorrow", monday: "Next week" },
  otherTime: "Another time",
  set: "Set",
  back: "I'm back",
};

const pt: typeof en = {
  you: "você",
  isFor: (names) => `Para ${names}`,
  viewing: (names, count) => `${names} ${count > 1 ? "estão" : "está"} vendo`,
  route: "Percurso",
  handedBy: (person, names) => `${person} repassou para ${names}`,
  escalated: (names) => `Escalada para ${names}`,
  orphaned: (names) => `Os destinatários foram removidos, então foi para ${names}`,
  tooFew: (names) => `Restaram poucas pessoas, então foi também para ${names}`,
  moved: (names) => `Enviada para ${names}`,

  handOver: "Repassar",
  handOverTo: (name) => `Repassar para ${name}`,
  handedOver: (name) => `Repassada para ${name}`,
  recipient: "Pessoa ou grupo",
  find: "Buscar um nome",
  noMatch: "Nenhum nome encontrado.",
  nobodyElse: "Não há mais ninguém para quem repassar.",
  group: "Grupo",
  notePlaceholder: "Uma nota para quem recebe (opcional)",

  away: "Ausente",
  setAway: "Ausente até…",
  awayWhy:
    "Você não recebe notificações. As perguntas continuam aparecendo aqui, e o escalonamento não espera por você.",
  awayUntil: (moment) => `Ausente até ${moment}`,
  presets: {
    hour: "Daqui a 1 hora",
    hours: "Daqui a 4 horas",
    tomorrow: "Amanhã",
    monday: "Semana que vem",
  },
  otherTime: "Outro horário",
  set: "Definir",
  back: "Voltei",
};

export const w = locale.startsWith("pt") ? pt : en;
