// Signing in, the empty inbox, notifications and pairing.

const en = {
  signInTitle: "Sign in to your inbox",
  signInHow: "Open a sign-in link, or type its code here.",
  getCode: {
    title: "Where to get one",
    elsewhere: "On a device where you are signed in, choose Settings, then Pair a phone.",
    team: "In a team, ask an admin for a new invitation.",
    command: "If you run the server, run this on its machine:",
  },
  othersLinkWhy: (current: string, invited: string) =>
    `It works once, and has not been used. Using it here signs ${current} out of this browser, and ${invited} would need a new link.`,
  stayAs: (name: string) => `Stay signed in as ${name}`,
  switchTo: (name: string) => `Sign in as ${name}`,
  signInCode: "Pairing code",
  signIn: "Sign in",
  account: "Account",
  signedInOn: (device: string) => `Signed in on ${device}`,
  signOut: "Sign out",

  emptyTitle: "Nothing needs you right now",
  emptyBody: "When an agent has a question, it shows up here at once.",
  connectTitle: "Connect an agent",
  connectHost: "Agent host",
  connectRun: "Run this to get the set-up:",
  connectUrl: "Or give any MCP client this address:",
  askForToken: "First ask an admin for an agent token whose questions go to you.",
  makeTokenFirst: "Make a token of your own, and get your agent's set-up, ready to paste.",
  makeToken: "Make a token",
  issueTokenFirst: "First issue an agent token on the admin page.",
  connectRunWithToken: "Then run this on the agent's computer, with the token in place of TOKEN:",
  connectUrlWithToken: "Or give any MCP client this address, and the token as a Bearer token:",

  sendSample: "Send a sample question",
  sample: {
    question: "Shall I ship this change?",
    context:
      "An agent can add what you need to decide, such as a diff:\n\n```diff\n- wait_at_the_desk()\n+ answer_from_anywhere()\n```",
  },

  handoffTitle: "Add askrelay to your Home Screen",
  handoffWhy: "On an iPhone or iPad, only the Home Screen app can get notifications.",
  stepShare: "Tap Share in the browser's menu",
  stepAdd: "Choose “Add to Home Screen”",
  stepOpenSignedIn: "Open it there, already signed in",
  stepOpenAndPair: "Open it and enter a pairing code",
  handoffFallback:
    "If the app asks for a code, paste this link there, or type the short code that came with it. Either works once, for 10 minutes.",
  useHere: "Use it in this browser instead",

  notifications: "Notifications",
  invite: "Get notified when an agent needs you",
  turnOn: "Turn on",
  notNow: "Not now",
  whatToDo: "What to do",
  pushSwitching: "One moment…",
  pushProblems: {
    insecure: {
      title: "Notifications need HTTPS",
      body: "This address is plain HTTP. Put askrelay behind an HTTPS tunnel or proxy, start it with that address, and pair again.",
    },
    homeScreen: {
      title: "Notifications need the Home Screen app",
      body: "On an iPhone or iPad, a page in the browser cannot get them.",
    },
    unsupported: {
      title: "This browser cannot get notifications",
      body: "Use a current Chrome, Edge, Firefox or Safari, outside a private window. An iPhone needs iOS 16.4 or later.",
    },
    denied: {
      title: "Notifications are blocked",
      body: "Allow them in the browser's settings for this site, or in the phone's settings for the app. Then come back here.",
    },
    refused: {
      title: "The server refused this browser's subscription",
      body: "Notifications are off.",
    },
    failed: {
      title: "Notifications are off: the browser could not subscribe",
      body: "Check the network, leave any private window, and try again. In Brave, first allow Google services for push messaging.",
    },
    unreachable: {
      title: "Notifications are off: cannot reach the server",
      body: "Try again when you are back online.",
    },
    lost: {
      title: "Notifications were turned off",
      body: "The browser took its permission back. Turn them on to allow them again.",
    },
  },

  test: "Test",
  noTestResult: "No result yet. The server's push worker may not be running.",
  save: "Save",

  qrCode: "QR code of the sign-in link",
  pairOnce: "Works once",
  pairProblems: {
    loopback: {
      title: "A phone cannot reach this address",
      body: "It works only on this computer. Put askrelay behind an HTTPS tunnel or proxy, and start it with that address.",
    },
    plain_http: {
      title: "This address is plain HTTP",
      body: "A phone can sign in, but cannot install the app or get notifications. For those, use an HTTPS tunnel or proxy.",
    },
  },
  paired: (device: string) => `${device} is signed in`,
  codeExpired: "This code has expired",
  newCode: "Get a new code",
};

const pt: typeof en = {
  signInTitle: "Acesse suas perguntas",
  signInHow: "Abra um link de acesso ou digite o código dele aqui.",
  getCode: {
    title: "Onde conseguir um",
    elsewhere: "Em um dispositivo em que você já entrou, abra Ajustes e Parear celular.",
    team: "Em uma equipe, peça um novo convite a um admin.",
    command: "Se você administra o servidor, execute isto na máquina dele:",
  },
  othersLinkWhy: (current, invited) =>
    `Ele vale uma vez e ainda não foi usado. Usá-lo aqui encerra a sessão de ${current} neste navegador, e ${invited} precisaria de um novo link.`,
  stayAs: (name) => `Continuar como ${name}`,
  switchTo: (name) => `Entrar como ${name}`,
  signInCode: "Código de pareamento",
  signIn: "Entrar",
  account: "Conta",
  signedInOn: (device) => `Sessão aberta em ${device}`,
  signOut: "Sair",

  emptyTitle: "Nada precisa de você agora",
  emptyBody: "Quando um agente tiver uma pergunta, ela aparece aqui na hora.",
  connectTitle: "Conecte um agente",
  connectHost: "Programa do agente",
  connectRun: "Execute isto para ver a configuração:",
  connectUrl: "Ou use este endereço em qualquer cliente MCP:",
  askForToken: "Primeiro, peça a um admin um token de agente cujas perguntas cheguem a você.",
  makeTokenFirst: "Crie um token seu e receba a configuração do agente, pronta para colar.",
  makeToken: "Criar um token",
  issueTokenFirst: "Primeiro, emita um token de agente na página de admin.",
  connectRunWithToken:
    "Depois execute isto no computador do agente, com o token no lugar de TOKEN:",
  connectUrlWithToken: "Ou use este endereço em qualquer cliente MCP, com o token como Bearer:",

  sendSample: "Enviar uma pergunta de exemplo",
  sample: {
    question: "Posso publicar esta mudança?",
    context:
      "Um agente pode incluir o que você precisa para decidir, como um diff:\n\n```diff\n- esperar_na_mesa()\n+ responder_de_onde_estiver()\n```",
  },

  handoffTitle: "Adicione o askrelay à Tela de Início",
  handoffWhy: "No iPhone e no iPad, só o app da Tela de Início recebe notificações.",
  stepShare: "Toque em Compartilhar no menu do navegador",
  stepAdd: "Escolha “Adicionar à Tela de Início”",
  stepOpenSignedIn: "Abra o app, que já entra sozinho",
  stepOpenAndPair: "Abra o app e digite um código de pareamento",
  handoffFallback:
    "Se o app pedir um código, cole este link nele ou digite o código curto que veio junto. Vale uma vez, por 10 minutos.",
  useHere: "Usar neste navegador mesmo",

  notifications: "Notificações",
  invite: "Receba uma notificação quando um agente precisar de você",
  turnOn: "Ativar",
  notNow: "Agora não",
  whatToDo: "O que fazer",
  pushSwitching: "Um momento…",
  pushProblems: {
    insecure: {
      title: "As notificações exigem HTTPS",
      body: "Este endereço é HTTP simples. Ponha o askrelay atrás de um túnel ou proxy HTTPS, inicie-o com esse endereço e pareie de novo.",
    },
    homeScreen: {
      title: "As notificações exigem o app na Tela de Início",
      body: "No iPhone e no iPad, uma página no navegador não as recebe.",
    },
    unsupported: {
      title: "Este navegador não recebe notificações",
      body: "Use um Chrome, Edge, Firefox ou Safari atual, fora de uma janela privada. O iPhone precisa do iOS 16.4 ou posterior.",
    },
    denied: {
      title: "As notificações estão bloqueadas",
      body: "Permita-as nos ajustes do navegador para este site, ou nos ajustes do celular para o app. Depois volte aqui.",
    },
    refused: {
      title: "O servidor recusou a inscrição deste navegador",
      body: "As notificações estão desativadas.",
    },
    failed: {
      title: "Notificações desativadas: o navegador não conseguiu se inscrever",
      body: "Verifique a rede, saia da janela privada e tente de novo. No Brave, permita antes os serviços do Google para mensagens push.",
    },
    unreachable: {
      title: "Notificações desativadas: sem acesso ao servidor",
      body: "Tente de novo quando a conexão voltar.",
    },
    lost: {
      title: "As notificações foram desativadas",
      body: "O navegador retirou a permissão. Ative-as para permitir de novo.",
    },
  },

  test: "Testar",
  noTestResult: "Ainda sem resultado. O push worker do servidor pode estar parado.",
  save: "Salvar",

  qrCode: "QR code do link de acesso",
  pairOnce: "Vale uma vez",
  pairProblems: {
    loopback: {
      title: "Um celular não alcança este endereço",
      body: "Ele só funciona neste computador. Ponha o askrelay atrás de um túnel ou proxy HTTPS e inicie-o com esse endereço.",
    },
    plain_http: {
      title: "Este endereço é HTTP simples",
      body: "O celular consegue entrar, mas não instala o app nem recebe notificações. Para isso, use um túnel ou proxy HTTPS.",
    },
  },
  paired: (device) => `${device} entrou`,
  codeExpired: "Este código expirou",
  newCode: "Gerar outro código",
};

export const devices = { en, pt };
