import { locale } from "../i18n";

const en = {
  callback: "Callback",
  callbackOf: (name: string) => `Callback of ${name}`,
  add: "Add a callback",
  why: "Each time one of this token's questions ends, the server posts the question and its answer to this address.",
  address: "Address",
  change: "Change",
  changeWhy: "The callback gets a new secret. Endings that are waiting go to the new address.",
  secretHow: "Give it to the receiver, which uses it to check each post's signature.",
  lastResult: "Last result",
  nothingYet: "Nothing sent yet",
  delivered: "Delivered",
  notDelivered: "Not delivered",
  redirect: "a redirect, which is never followed",
  faults: {
    timeout: "No reply in time",
    unreachable: "No connection",
    tls: "TLS failed, or the certificate is not trusted",
    broken: "The connection broke",
    unreadable: "The server could not read its object store",
  },
  waiting: "Waiting",
  failed: "Given up on",
  failing: "Callback failing",
  resend: "Send again now",
  removeIt: "Remove this callback?",
  removeWhy: "The token's program will have to fetch its answers.",
  neverSent: (count: number) =>
    count === 1 ? "One ending will never be sent." : `${count} endings will never be sent.`,
};

const pt: typeof en = {
  callback: "Callback",
  callbackOf: (name) => `Callback de ${name}`,
  add: "Adicionar callback",
  why: "Sempre que uma pergunta deste token termina, o servidor envia a pergunta e a resposta para este endereço.",
  address: "Endereço",
  change: "Mudar",
  changeWhy: "O callback ganha um novo segredo. Os envios à espera vão para o novo endereço.",
  secretHow: "Passe-o ao receptor, que o usa para conferir a assinatura de cada envio.",
  lastResult: "Último resultado",
  nothingYet: "Nada enviado ainda",
  delivered: "Entregue",
  notDelivered: "Não entregue",
  redirect: "um redirecionamento, que nunca é seguido",
  faults: {
    timeout: "Sem resposta a tempo",
    unreachable: "Sem conexão",
    tls: "O TLS falhou, ou o certificado não é confiável",
    broken: "A conexão caiu",
    unreadable: "O servidor não conseguiu ler o armazenamento de objetos",
  },
  waiting: "À espera",
  failed: "Abandonados",
  failing: "Callback com falha",
  resend: "Reenviar agora",
  removeIt: "Remover este callback?",
  removeWhy: "O programa do token terá de buscar as respostas.",
  neverSent: (count) =>
    count === 1 ? "Um envio nunca será feito." : `${count} envios nunca serão feitos.`,
};

export const c = locale.startsWith("pt") ? pt : en;
