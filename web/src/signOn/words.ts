import { translated } from "../i18n";

export const w = translated({
  en: {
    signIn: "Use your company account",
    through: (host: string) => `You sign in at ${host}.`,
    signOn: "Single sign-on",
    account: "Company account",
    notLinked:
      "Link yours to sign in with it. Your access then lasts as long as that account does.",
    linked: (account: string) => `Linked to ${account}.`,
    notAdmitted: (account: string) => `Linked to ${account}, which must be confirmed again.`,
    link: "Link account",
    signInAgain: "Confirm",
  },
  pt: {
    signIn: "Usar a conta da empresa",
    through: (host) => `O login é feito em ${host}.`,
    signOn: "Login único",
    account: "Conta da empresa",
    notLinked: "Vincule a sua para entrar com ela. Seu acesso passa a durar enquanto ela durar.",
    linked: (account) => `Vinculada a ${account}.`,
    notAdmitted: (account) => `Vinculada a ${account}, que precisa ser confirmada de novo.`,
    link: "Vincular conta",
    signInAgain: "Confirmar",
  },
});
