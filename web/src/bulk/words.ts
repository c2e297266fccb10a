import { translated } from "../i18n";
import type { FateKind } from "../state/fates";

const byCount = (count: number, one: string, many: string) => (count === 1 ? one : many);

/** Joins what is said of two counts, leaving out one that is zero. */
function both(counts: [number, number], texts: [string, string], joint: string): string {
  const text = texts.filter((_, place) => counts[place]).join(joint);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const en = {
  selectAll: "All shown",
  selected: (count: number, hidden: number) =>
    `${count} selected${hidden > 0 ? `, ${hidden} not shown` : ""}`,
  allowFirst: "Allow…",
  refuseFirst: (approvals: number, others: number): string =>
    others === 0 ? "Deny…" : approvals === 0 ? "Decline…" : "Deny, decline…",

  requests: "What is asked",
  askedBy: "Asked by",
  needs: (people: number) => `Needs a yes from ${people} people.`,
  saidYes: (person: string) => `${person} said yes`,
  oneByOne: "Open one by itself",
  openOne: "Open:",
  noLongerOpen: "No longer open",
  moreBelow: "More below",
  obstacles: {
    notApproval: "Not an approval, so here it can only be declined.",
    saidYes: "You have already said yes.",
    edited: "Its input has been edited. To allow it, open it.",
    begun: "You have a draft on this one. To allow it, open it.",
    changed: "Someone has written on this since you opened the view. To allow it, open it.",
  },
  newcomers: (count: number) =>
    `${count} more arrived after you opened this, and ${byCount(count, "is", "are")} not included.`,
  endedMeanwhile: (count: number) =>
    `${count} no longer ${byCount(count, "needs", "need")} your answer.`,
  notAllowed: (count: number) => `Allow leaves out ${count}, which will stay in your inbox.`,
  loading: "Allow waits until every request has loaded whole.",
  scrollFirst: "Scroll through every request to allow them.",

  allow: (count: number) => `Allow ${count || ""}`,
  refuse: (approvals: number, others: number) =>
    both([approvals, others], [`deny ${approvals}`, `decline ${others}`], " and "),
  notePlaceholder: "A note for each agent (optional)",

  allowed: (allowed: number, counted: number) =>
    both([allowed, counted], [`${allowed} allowed`, `your yes was counted on ${counted}`], ", "),
  refused: (approvals: number, others: number) =>
    both([approvals, others], [`${approvals} denied`, `${others} declined`], ", "),
  notSentYet: (count: number, allowing: boolean) =>
    `Not sent yet: your ${allowing ? "yes" : "no"} to ${count}`,
  saved: "The answers are saved on this device, and go out when the server can be reached.",
  takeBack: "Change answers",
  leaveThem: "OK",
  notThrough: (count: number, all: number) => `${count} of ${all} did not go through`,
  notUsed: "Replies that were not used",
  endedFirst: (ending: string) => `It had already ended: ${ending}.`,
  whyNot: {
    gone: "It had gone to someone else.",
    takenBack: "You took this reply back.",
  } as Partial<Record<FateKind, string>>,
};

const pt: typeof en = {
  selectAll: "Todas à vista",
  selected: (count, hidden) =>
    `${count} ${byCount(count, "selecionada", "selecionadas")}${hidden > 0 ? `, ${hidden} fora da lista` : ""}`,
  allowFirst: "Permitir…",
  refuseFirst: (approvals, others) =>
    others === 0 ? "Negar…" : approvals === 0 ? "Recusar…" : "Negar, recusar…",

  requests: "O que é pedido",
  askedBy: "Pedido por",
  needs: (people) => `Precisa do sim de ${people} pessoas.`,
  saidYes: (person) => `${person} disse sim`,
  oneByOne: "Abrir uma só",
  openOne: "Abrir:",
  noLongerOpen: "Não está mais aberta",
  moreBelow: "Há mais abaixo",
  obstacles: {
    notApproval: "Não é uma aprovação, então aqui só pode ser recusada.",
    saidYes: "Você já disse sim.",
    edited: "O pedido foi editado. Para permitir, abra-o.",
    begun: "Você tem um rascunho nesta. Para permitir, abra-a.",
    changed: "Alguém escreveu nesta depois que você abriu a tela. Para permitir, abra-a.",
  },
  newcomers: (count) =>
    count === 1
      ? "Mais 1 chegou depois que você abriu esta tela, e não está incluída."
      : `Mais ${count} chegaram depois que você abriu esta tela, e não estão incluídas.`,
  endedMeanwhile: (count) =>
    `${count} não ${byCount(count, "precisa", "precisam")} mais da sua resposta.`,
  notAllowed: (count) =>
    `Permitir deixa ${count} de fora, que ${byCount(count, "continua", "continuam")} na entrada.`,
  loading: "Só é possível permitir depois que cada pedido carregar inteiro.",
  scrollFirst: "Role por todos os pedidos para permitir.",

  allow: (count) => `Permitir ${count || ""}`,
  refuse: (approvals, others) =>
    both([approvals, others], [`negar ${approvals}`, `recusar ${others}`], " e "),
  notePlaceholder: "Uma nota para cada agente (opcional)",

  allowed: (allowed, counted) =>
    both(
      [allowed, counted],
      [
        `${allowed} ${byCount(allowed, "permitida", "permitidas")}`,
        `seu sim foi contado em ${counted}`,
      ],
      ", ",
    ),
  refused: (approvals, others) =>
    both(
      [approvals, others],
      [
        `${approvals} ${byCount(approvals, "negada", "negadas")}`,
        `${others} ${byCount(others, "recusada", "recusadas")}`,
      ],
      ", ",
    ),
  notSentYet: (count, allowing) => `Ainda não enviado: seu ${allowing ? "sim" : "não"} a ${count}`,
  saved: "As respostas estão salvas neste dispositivo e seguem quando houver acesso ao servidor.",
  takeBack: "Mudar respostas",
  leaveThem: "OK",
  notThrough: (count, all) => `${count} de ${all} não ${byCount(count, "valeu", "valeram")}`,
  notUsed: "Respostas que não foram usadas",
  endedFirst: (ending) => `Já tinha sido encerrada: ${ending}.`,
  whyNot: {
    gone: "Tinha passado para outra pessoa.",
    takenBack: "Você retirou esta resposta.",
  },
};

export const w = translated({ en, pt });
