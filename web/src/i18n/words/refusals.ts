// Why the server refused a request. The keys are the causes and codes of askrelay_core/errors.py,
// and tests/realtime/test_refusals.py fails if one is missing.

import type { Facts } from "../../api/http";
import { locale } from "../locale";

type Sentences = Record<string, string | ((facts: Facts) => string)>;

const count = (number: number) => number.toLocaleString(locale);

const enFields: Record<string, string> = {
  note: "A note",
  text: "A message",
  name: "A name",
  groups: "A name",
  code: "A code",
  "answer.updatedInput": "An edit",
};

const enSentences = {
  // By cause.
  malformed: "The server could not read what the app sent. Reload the app and try again.",
  blank: "This cannot be left blank.",
  too_long: ({ field, limit }) =>
    `${enFields[field] ?? "An answer"} can have ${count(limit)} characters at most.`,
  too_deep: "The edit has too many levels of objects and lists inside each other.",
  too_many_names: ({ limit }) => `Choose ${count(limit)} names at most.`,
  broken_character:
    "The text has a broken character, such as half of an emoji. Delete it and try again.",
  bad_number: "The edit has a number that is too large to send.",
  bad_name: ({ limit }) => `A name has 1 to ${limit} characters, with no tabs or invisible ones.`,
  reserved_name: ({ name }) =>
    `${name} cannot be a name, because agents use that word to mean nobody.`,
  name_taken: ({ name }) => `The name ${name} is taken.`,
  unknown_name: ({ name }) => `There is no longer a person or group named ${name}.`,
  unknown_token: ({ name }) => `The token ${name} has been revoked.`,
  tokens_off: "Ask an admin for a token.",
  slash_in_name: "Choose a name with no slash.",
  too_many_tokens: ({ limit }) => `You may have ${limit} tokens. Revoke one first.`,
  unknown_step: "This step has already been removed.",
  no_provider: "This server has no single sign-on.",
  other_address: ({ name }) => `Open askrelay at ${name}, and link from there.`,
  no_invitations: "Invitations are off. People use single sign-on.",
  not_admitted: ({ name }) => `${name} must first sign in with single sign-on.`,
  not_linked: "Link your company account in Settings first.",
  provider_away: "Your company's sign-in service cannot be reached.",
  unknown_device: "That device has been signed out.",
  unknown_destination: "That destination has been removed.",
  bad_delay: "Choose a wait of less than 7 days, which is the longest that a question lasts.",
  bad_callback: "Enter a valid address that starts with http:// or https:// and has no space or #.",
  no_callback: ({ name }) => `The token ${name} no longer has a callback.`,
  another_person: ({ name }) => `This link is for ${name}`,
  unknown_question: "This question is no longer in your inbox.",
  bad_recipient: ({ name }) => `${name} was removed, or has no members. Choose someone else.`,
  last_admin: ({ name }) => `${name} is the only admin. Make someone else an admin first.`,
  loop: "That would make a loop: the question would come back to where it began.",
  bad_wait: "A step must wait less than 7 days, which is the longest that a question lasts.",
  past: "Choose a time that is still to come.",
  too_far: ({ limit }) => `Choose a time within ${limit} years.`,
  unknown_notice: "This notice is no longer in your inbox.",
  agent_gone: "This agent is no longer connected, so it cannot get a message.",
  not_its_person: "Only the person whom this agent usually asks can write to it first.",
  too_many_uncollected: ({ limit }) =>
    `${limit} messages already wait for this agent. Send more once it has collected them.`,
  thread_full: ({ limit }) => `This conversation is at its limit of ${limit} messages.`,
  same_time: "Choose two different times.",
  unknown_zone: "The server does not know that time zone. Choose a nearby one.",
  follow_up_stays: "Only this agent's own person can carry it on, so this cannot be handed over.",
  edited: "It was edited meanwhile. Read it, and decide again.",
  too_few_people: ({ limit }) => `Choose a group of ${limit} people or more.`,
  not_listed: ({ name }) => `This agent may not ask ${name}.`,
  fixed_deadline: "This deadline cannot move, because the agent stops waiting soon after it.",
  unconfirmed:
    "The server could not confirm this, so it may or may not have happened. Check before you try again.",
  no_bot:
    "That bot is not working at the moment. Whoever runs askrelay can find out why with askrelay doctor.",
  push_service: ({ name }) =>
    `This browser gets its notifications through ${name}, which the server does not allow. Whoever runs askrelay can add it to ASKRELAY_PUSH_ORIGINS.`,
  no_files: "This server takes no files. Whoever runs askrelay can set ASKRELAY_FILES_URL.",
  file_too_large: ({ limit }) => `A file can have ${limit} MB at most.`,
  file_quota: "Your files have used up their room. Tell whoever runs askrelay.",
  too_many_files: ({ limit }) => `Attach ${limit} files at most.`,
  unknown_file: "That file is no longer on the server.",
  takes_no_files: "This agent cannot receive files with an answer.",
  heic: "The location cannot be removed from a HEIC photo. Send it as a JPEG.",
  damaged_image: "This image is damaged. Save it again.",

  // By code, for an error with no cause.
  already_ended: "This question has already ended.",
  bad_code:
    "That code is wrong, used or over 10 minutes old, or the invitation has ended. Get a new one.",
  bad_request: "The server could not read the request. Reload the app and try again.",
  conflict: "That clashes with something that is already there.",
  forbidden: "Only an admin may do this.",
  foreign_origin:
    "The server does not know this address as its own. Whoever runs askrelay can set it as ASKRELAY_PUBLIC_URL.",
  internal: "The server failed. Try again, or tell whoever runs askrelay.",
  invalid: "The server did not accept this. Check what you entered.",
  not_found: "That is no longer there.",
  over_limit: "Too many questions have been asked. Answer some, or wait a minute.",
  signed_out: "This device has been signed out. Sign in again.",
  store_away: "The server cannot use its database right now. Try again shortly.",
  store_full: "The server is nearly full, so it takes only answers. Tell whoever runs askrelay.",
  too_large: "This is too large to send. Shorten it and try again.",
  too_many_guesses: "Too many tries. Wait a little, or open the link instead.",
  too_slow: "The connection was too slow to send this. Try again.",
} satisfies Sentences;

const ptFields: Record<string, string> = {
  text: "A mensagem",
  note: "A nota",
  name: "O nome",
  groups: "O nome",
  code: "O código",
  "answer.updatedInput": "A edição",
};

const ptSentences: typeof enSentences = {
  malformed: "O servidor não entendeu o que o app enviou. Recarregue o app e tente de novo.",
  blank: "Isto não pode ficar em branco.",
  too_long: ({ field, limit }) =>
    `${ptFields[field] ?? "A resposta"} pode ter no máximo ${count(limit)} caracteres.`,
  too_deep: "A edição tem níveis demais de objetos e listas, uns dentro dos outros.",
  too_many_names: ({ limit }) => `Escolha no máximo ${count(limit)} nomes.`,
  broken_character:
    "O texto tem um caractere corrompido, como metade de um emoji. Apague-o e tente de novo.",
  bad_number: "A edição tem um número grande demais para ser enviado.",
  bad_name: ({ limit }) =>
    `Um nome tem de 1 a ${limit} caracteres, sem tabulações nem caracteres invisíveis.`,
  reserved_name: ({ name }) =>
    `${name} não pode ser um nome, porque os agentes usam essa palavra para dizer ninguém.`,
  name_taken: ({ name }) => `O nome ${name} já está em uso.`,
  unknown_name: ({ name }) => `Não há mais pessoa ou grupo com o nome ${name}.`,
  unknown_token: ({ name }) => `O token ${name} foi revogado.`,
  tokens_off: "Peça um token a um admin.",
  slash_in_name: "Escolha um nome sem barra.",
  too_many_tokens: ({ limit }) => `Você pode ter ${limit} tokens. Revogue um antes.`,
  unknown_step: "Esta etapa já foi removida.",
  no_provider: "Este servidor não tem login único.",
  other_address: ({ name }) => `Abra o askrelay em ${name} e vincule por lá.`,
  no_invitations: "Os convites estão desativados. As pessoas usam o login único.",
  not_admitted: ({ name }) => `${name} precisa antes entrar pelo login único.`,
  not_linked: "Vincule antes sua conta da empresa em Ajustes.",
  provider_away: "O serviço de login da sua empresa não responde.",
  unknown_device: "A sessão desse dispositivo foi encerrada.",
  unknown_destination: "Esse destino foi removido.",
  bad_delay: "Escolha uma espera de menos de 7 dias, que é o máximo que uma pergunta dura.",
  bad_callback: "Digite um endereço válido, com http:// ou https:// e sem espaços nem #.",
  no_callback: ({ name }) => `O token ${name} não tem mais callback.`,
  another_person: ({ name }) => `Este link é para ${name}`,
  unknown_question: "Esta pergunta não está mais na sua entrada.",
  bad_recipient: ({ name }) => `${name} não existe mais ou não tem membros. Escolha outro destino.`,
  last_admin: ({ name }) => `Não há outro admin além de ${name}. Antes, torne outra pessoa admin.`,
  loop: "Isso formaria um ciclo: a pergunta voltaria ao ponto de partida.",
  bad_wait: "Uma etapa deve esperar menos de 7 dias, que é o máximo que uma pergunta dura.",
  past: "Escolha um horário futuro.",
  too_far: ({ limit }) => `Escolha um horário dentro de ${limit} anos.`,
  unknown_notice: "Este aviso não está mais na sua caixa de entrada.",
  agent_gone: "Este agente não está mais conectado, e por isso não pode receber mensagens.",
  not_its_person: "Só a pessoa a quem este agente costuma perguntar pode escrever primeiro.",
  too_many_uncollected: ({ limit }) =>
    `${limit} mensagens já esperam por este agente. Envie mais quando ele as receber.`,
  thread_full: ({ limit }) => `Esta conversa chegou ao limite de ${limit} mensagens.`,
  same_time: "Escolha dois horários diferentes.",
  unknown_zone: "O servidor não conhece esse fuso horário. Escolha um próximo.",
  follow_up_stays: "Só a pessoa deste agente pode fazê-lo continuar, então não dá para repassar.",
  edited: "Houve uma edição. Leia-a e decida de novo.",
  too_few_people: ({ limit }) => `Escolha um grupo de ${limit} pessoas ou mais.`,
  not_listed: ({ name }) => `Este agente não pode perguntar a ${name}.`,
  fixed_deadline: "Este prazo não pode mudar, porque o agente para de esperar logo depois dele.",
  unconfirmed:
    "O servidor não conseguiu confirmar, então isso pode ter acontecido ou não. Confira antes de tentar de novo.",
  no_bot:
    "Esse bot não está funcionando agora. Quem administra o askrelay descobre o motivo com askrelay doctor.",
  push_service: ({ name }) =>
    `Este navegador recebe notificações por ${name}, que o servidor não permite. Quem administra o askrelay pode incluí-lo em ASKRELAY_PUSH_ORIGINS.`,
  no_files: "Este servidor não aceita arquivos. Quem o administra pode definir ASKRELAY_FILES_URL.",
  file_too_large: ({ limit }) => `Um arquivo pode ter no máximo ${limit} MB.`,
  file_quota: "Seus arquivos esgotaram o espaço. Avise quem administra o askrelay.",
  too_many_files: ({ limit }) => `Anexe no máximo ${limit} arquivos.`,
  unknown_file: "Esse arquivo não está mais no servidor.",
  takes_no_files: "Este agente não pode receber arquivos com a resposta.",
  heic: "Não é possível remover a localização de uma foto HEIC. Envie-a como JPEG.",
  damaged_image: "Esta imagem está corrompida. Salve-a de novo.",

  already_ended: "Esta pergunta já foi encerrada.",
  bad_code:
    "O código está errado, já foi usado ou tem mais de 10 minutos, ou o convite terminou. Gere outro.",
  bad_request: "O servidor não entendeu o pedido. Recarregue o app e tente de novo.",
  conflict: "Isso conflita com algo que já existe.",
  forbidden: "Só um admin pode fazer isto.",
  foreign_origin:
    "O servidor não reconhece este endereço como seu. Quem administra o askrelay pode defini-lo em ASKRELAY_PUBLIC_URL.",
  internal: "O servidor falhou. Tente de novo ou avise quem administra o askrelay.",
  invalid: "O servidor não aceitou isto. Confira o que você digitou.",
  not_found: "Isso não existe mais.",
  over_limit: "Há perguntas demais. Responda algumas ou espere um minuto.",
  signed_out: "A sessão deste dispositivo foi encerrada. Entre de novo.",
  store_away: "O servidor está sem acesso ao banco de dados. Tente de novo em instantes.",
  store_full:
    "O servidor está quase cheio e só aceita respostas. Avise quem administra o askrelay.",
  too_large: "Isto é grande demais para enviar. Encurte e tente de novo.",
  too_many_guesses: "Tentativas demais. Espere um pouco ou abra o link.",
  too_slow: "A conexão estava lenta demais para enviar isto. Tente de novo.",
};

const en = {
  refusals: enSentences as Sentences,
  refusedOtherwise: (code: string) =>
    `The server refused this (${code}). Reload the app and try again.`,
};

const pt: typeof en = {
  refusals: ptSentences,
  refusedOtherwise: (code) =>
    `O servidor recusou isto (${code}). Recarregue o app e tente de novo.`,
};

export const refusals = { en, pt };
