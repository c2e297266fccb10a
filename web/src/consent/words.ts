import { translated } from "../i18n";

const START_AGAIN = "Remove askrelay from the agent's settings, and add it again.";
const RECOMECE = "Remova o askrelay das configurações do agente e adicione de novo.";

export const w = translated({
  en: {
    title: "Let this agent ask you?",
    callsItself: "It calls itself (not verified)",
    noName: "No name",
    describedBy: "Described by",
    returnsTo: "Access goes to",
    thisDevice: "A program on this device",
    appFor: (scheme: string) => `The app that opens “${scheme}” links`,
    mayDo: (person: string) =>
      `It can send you (${person}) questions and read your replies, and can never answer for you. You can revoke it in Settings.`,
    onlyIf: "Allow only if you have just started this connection yourself.",
    allow: "Allow",
    deny: "Deny",
    done: "Returning to the agent. You can close this page once it has gone on.",
    refused: "This agent cannot connect",
    tryAgain: "Try again",
    refusals: {
      invalid_request: "Its request is incomplete or wrong. Start again from the agent.",
      unknown_client: `It is not registered with this server. ${START_AGAIN}`,
      unknown_redirect: "It asks to return to an address that it has not registered.",
      bad_client_metadata: "The document that describes it could not be used.",
      invalid_target: "It asks for access to another server. Check the address that you gave it.",
      other_person: "Somebody else has signed in on this browser. Reload the page.",
      over_limit: "There have been too many attempts. Wait a minute.",
    } as Record<string, string>,
  },
  pt: {
    title: "Deixar este agente fazer perguntas?",
    callsItself: "Ele diz se chamar (não verificado)",
    noName: "Sem nome",
    describedBy: "Descrito por",
    returnsTo: "O acesso vai para",
    thisDevice: "Um programa neste dispositivo",
    appFor: (scheme) => `O app que abre links “${scheme}”`,
    mayDo: (person) =>
      `Ele pode enviar perguntas a você (${person}) e ler suas respostas, e nunca responde por você. Dá para revogar em Ajustes.`,
    onlyIf: "Só permita se foi você quem acabou de iniciar esta conexão.",
    allow: "Permitir",
    deny: "Negar",
    done: "Voltando ao agente. Você pode fechar esta página quando ele continuar.",
    refused: "Este agente não pode se conectar",
    tryAgain: "Tentar de novo",
    refusals: {
      invalid_request: "O pedido dele está incompleto ou errado. Recomece pelo agente.",
      unknown_client: `Ele não está registrado neste servidor. ${RECOMECE}`,
      unknown_redirect: "Ele pede para voltar a um endereço que não registrou.",
      bad_client_metadata: "Não foi possível usar o documento que o descreve.",
      invalid_target: "Ele pede acesso a outro servidor. Confira o endereço que você informou.",
      other_person: "Outra pessoa entrou neste navegador. Recarregue a página.",
      over_limit: "Houve tentativas demais. Espere um minuto.",
    },
  },
});
