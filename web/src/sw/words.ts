const en = {
  yes: "Yes",
  no: "No",
  confirm: "OK, confirmed",
  unreadable: "Open askrelay to see what is new.",
  notSent: "Not sent. Try again, or tap to open",
  signedOut: "Not sent: this device is signed out",
  counted: "You said yes. It waits for others",
  late: "Your answer was not used",
  answeredBy: (person: string, answer: string) => `${person} had already answered: ${answer}`,
  declinedBy: (person: string) => `${person} had already declined.`,
  expired: "The question had expired.",
  cancelled: "The question had been cancelled.",
  gone: "The question is no longer available.",
  pushOff: "Notifications are off",
  pushOffBody: "Open askrelay to turn them on again.",
};

const pt: typeof en = {
  yes: "Sim",
  no: "Não",
  confirm: "OK, confirmado",
  unreadable: "Abra o askrelay para ver as novidades.",
  notSent: "Não enviada. Tente de novo ou toque para abrir",
  signedOut: "Não enviada: este dispositivo saiu da conta",
  counted: "Você disse sim. Faltam outras pessoas",
  late: "Sua resposta não foi usada",
  answeredBy: (person, answer) => `${person} já tinha respondido: ${answer}`,
  declinedBy: (person) => `${person} já tinha recusado.`,
  expired: "A pergunta já tinha expirado.",
  cancelled: "A pergunta já tinha sido cancelada.",
  gone: "A pergunta não está mais disponível.",
  pushOff: "As notificações estão desativadas",
  pushOffBody: "Abra o askrelay para ativá-las de novo.",
};

export type Words = typeof en;

export const wordsIn = (language: string): Words => (/^pt\b/i.test(language) ? pt : en);
