// The inbox, the history and the notices.

const en = {
  allClear: "All caught up",
  filter: "Filter by agent",
  allAgents: "All agents",
  nothingFromAgent: "Nothing more from this agent",
  showAll: (hidden: number) => (hidden > 0 ? `Show all (${hidden} more)` : "Show all"),
  searchInbox: "Search the inbox",
  selectSeveral: "Select several",
  identical: (count: number) => `${count} identical approvals`,
  reviewAll: (count: number) => `See all ${count} identical approvals`,
  yourReplies: "Your replies",
  repliesToSee: "News of your replies",
  dismiss: "Dismiss",
  draft: "Draft",
  noHistoryTitle: "No history yet",
  noHistoryBody: "Questions that have ended are kept here.",
  pickTitle: "Pick a question",
  pickBody: "See what was asked, and how it ended.",
  openItsQuestion: "Open its question",
  noNoticesTitle: "No notices yet",
  noNoticesBody: "Agents post here when they have news that needs no answer.",
  unread: "New",
  urgent: "Urgent",
  goneTitle: "This question is not available",
  goneBody: "It has gone to someone else, or it is too old to be kept.",
  shownInPart: "Only part of this can be shown.",
  searchedInPart: "Some long questions could not be searched",
  unavailable: {
    away: "The server cannot reach its file storage right now. Try again later.",
    lost: "A file is missing from the server's storage, or is damaged. Tell whoever runs askrelay.",
  },

  search: "Search",
  searchHistory: "Search history",
  noMatchTitle: "Nothing matches",
  noMatchBody: "Try fewer words, or an agent's name.",

  agents: "Agents",
  agentStates: { waiting: "Waiting", connected: "Connected" },
  lastHeard: "Last heard",
  questionCount: (count: number) => (count === 1 ? "1 question" : `${count} questions`),
  noAgents: "No agent has connected in the last hour.",

  savedTitle: "Cannot reach the server",
  savedBody: (moment: string) =>
    `This is your inbox as of ${moment}. Answers are kept, and sent when you are back online.`,
  savedInPart: (count: number) =>
    count === 1
      ? "1 question is saved only in part."
      : `${count} questions are saved only in part.`,
  savedWithout: (count: number) => `There was no room to save ${count} more.`,
  savedEmpty: (moment: string) =>
    `No saved question is still open. The last check was on ${moment}; new ones show when you are back online.`,
};

const pt: typeof en = {
  allClear: "Tudo em dia",
  filter: "Filtrar por agente",
  allAgents: "Todos os agentes",
  nothingFromAgent: "Nada mais deste agente",
  showAll: (hidden) => (hidden > 0 ? `Mostrar tudo (mais ${hidden})` : "Mostrar tudo"),
  searchInbox: "Buscar na entrada",
  selectSeveral: "Selecionar várias",
  identical: (count) => `${count} aprovações idênticas`,
  reviewAll: (count) => `Ver as ${count} aprovações idênticas`,
  yourReplies: "Suas respostas",
  repliesToSee: "Novidades sobre as suas respostas",
  dismiss: "Dispensar",
  draft: "Rascunho",
  noHistoryTitle: "Ainda não há histórico",
  noHistoryBody: "As perguntas encerradas ficam aqui.",
  pickTitle: "Escolha uma pergunta",
  pickBody: "Veja o que foi perguntado e como terminou.",
  openItsQuestion: "Abrir a pergunta",
  noNoticesTitle: "Ainda não há avisos",
  noNoticesBody: "Os agentes escrevem aqui quando a novidade não pede resposta.",
  unread: "Novo",
  urgent: "Urgente",
  goneTitle: "Esta pergunta não está disponível",
  goneBody: "Ela passou para outra pessoa ou é antiga demais.",
  shownInPart: "Só é possível mostrar uma parte.",
  searchedInPart: "Não foi possível buscar em algumas perguntas longas",
  unavailable: {
    away: "O servidor está sem acesso ao armazenamento de arquivos. Tente de novo mais tarde.",
    lost: "Um arquivo do servidor sumiu ou está danificado. Avise quem administra o askrelay.",
  },

  search: "Buscar",
  searchHistory: "Buscar no histórico",
  noMatchTitle: "Nada encontrado",
  noMatchBody: "Tente menos palavras ou o nome de um agente.",

  agents: "Agentes",
  agentStates: { waiting: "Aguardando", connected: "Conectado" },
  lastHeard: "Último contato",
  questionCount: (count) => (count === 1 ? "1 pergunta" : `${count} perguntas`),
  noAgents: "Nenhum agente se conectou na última hora.",

  savedTitle: "Sem acesso ao servidor",
  savedBody: (moment) =>
    `Estas eram as suas perguntas em ${moment}. As respostas ficam salvas e seguem quando a conexão voltar.`,
  savedInPart: (count) =>
    count === 1
      ? "1 pergunta está salva só em parte."
      : `${count} perguntas estão salvas só em parte.`,
  savedWithout: (count) => `Faltou espaço para salvar mais ${count}.`,
  savedEmpty: (moment) =>
    `Nenhuma pergunta salva continua aberta. A última consulta foi em ${moment}; as novas aparecem quando a conexão voltar.`,
};

export const lists = { en, pt };
