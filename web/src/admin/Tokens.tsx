import { Ban, KeyRound, Pencil, RefreshCw, Webhook } from "lucide";
import { useState } from "preact/hooks";
import { now } from "../api/clock";
import { t } from "../i18n";
import { formatSize } from "../i18n/size";
import { formatAgo, formatMoment } from "../i18n/time";
import { isolated, listOf } from "../team/names";
import { Picker } from "../team/Picker";
import { Copyable } from "../ui/Copyable";
import { Modal } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Approvers } from "./Approvers";
import { deleteToken, patchToken, postToken, rotateToken, type Secret, type Token } from "./api";
import { isFailing, ManageCallback } from "./Callback";
import { c } from "./callbackWords";
import { asksNobody, isEmptyGroup, stillListed } from "./dependents";
import { Confirm, Facts, NameField, SecretOnce, Select, Sheet } from "./forms";
import { Entries, Section } from "./Section";
import { change, everyone, team } from "./state";
import { w } from "./words";

const GRACES: [string, string][] = [
  ["0", w.graces.now],
  ["3600000", w.graces.hour],
  ["86400000", w.graces.day],
];

interface Props {
  onSecret(secret: Secret): void;
  onClose(): void;
}

function NewSecret({ secret, onClose }: { secret: Secret; onClose(): void }) {
  return (
    <SecretOnce title={w.secretOf(isolated(secret.name))} secret={secret.token} onClose={onClose}>
      <p class="explain">{w.secretHow}</p>
      <Copyable text={`${location.origin}/mcp`} />
    </SecretOnce>
  );
}

interface ListProps {
  to: string[];
  owner?: string;
  onChange(to: string[]): void;
}

function MayAsk({ to, owner, onChange }: ListProps) {
  const anyone = owner ? w.asksAnyoneOrOwner(isolated(owner)) : w.asksAnyone;
  const empty = to.filter((name) => isEmptyGroup(team.value, name));
  return (
    <>
      <Picker label={w.mayAsk} among={everyone.value} chosen={to} several onChange={onChange} />
      <p class="about" role="status">
        {to[0] ? w.asksFirst(isolated(to[0])) : anyone}
      </p>
      {empty.map((name) => (
        <p key={name} class="warning" role="status">
          {w.emptyTarget(isolated(name))}
        </p>
      ))}
    </>
  );
}

function whomItAsks({ to }: Token): string {
  if (asksNobody(team.value, to)) return w.nobody;
  return to?.length ? listOf(stillListed(team.value, to)) : w.anyone;
}

function roomInUse({ storedBytes, maxBytes }: Token): string {
  const used = formatSize(storedBytes);
  return maxBytes ? w.partOf(used, formatSize(maxBytes)) : used;
}

const isNearlyFull = ({ storedBytes, maxBytes }: Token) =>
  !!maxBytes && storedBytes >= 0.8 * maxBytes;

function about(token: Token): string {
  const { lastUsedAt } = token;
  const used = lastUsedAt
    ? `${w.lastUsed} ${formatAgo(now.value - Date.parse(lastUsedAt))}`
    : w.neverUsed;
  const expires = token.expiresAt ? ` · ${w.expires}: ${formatMoment(token.expiresAt)}` : "";
  const summary = `${used} · ${w.mayAsk}: ${whomItAsks(token)}${expires}`;
  // Less than this is no reason to look at a token, and its own page still shows it.
  return token.storedBytes >= 2 ** 20 ? `${summary} · ${formatSize(token.storedBytes)}` : summary;
}

function Issue({ onSecret, onClose }: Props) {
  const [name, setName] = useState("");
  const [to, setTo] = useState<string[]>([]);
  const [approvers, setApprovers] = useState(1);

  async function issue(): Promise<void> {
    onSecret(await change(postToken(name, to, approvers)));
  }

  return (
    <Sheet title={w.issueToken} submit={w.issue} onSubmit={issue} onClose={onClose}>
      <NameField value={name} onText={setName} />
      <MayAsk to={to} onChange={setTo} />
      <Approvers count={approvers} onChange={setApprovers} />
    </Sheet>
  );
}

function EditList({ token, onClose }: { token: Token; onClose(): void }) {
  const [to, setTo] = useState(stillListed(team.value, token.to));
  const save = () => change(patchToken(token.name, to)).then(onClose);
  return (
    <Sheet title={token.name} submit={t.save} onSubmit={save} onClose={onClose}>
      <MayAsk to={to} owner={token.owner} onChange={setTo} />
    </Sheet>
  );
}

function Manage({ token, onSecret, onClose }: Props & { token: Token }) {
  const { name, createdAt, lastUsedAt, pending } = token;
  const [asking, setAsking] = useState<"edit" | "callback" | "rotate" | "revoke" | null>(null);
  const [grace, setGrace] = useState("0");
  const back = () => setAsking(null);

  if (asking === "edit") return <EditList token={token} onClose={back} />;
  if (asking === "callback") return <ManageCallback token={token} onClose={back} />;
  if (asking === "rotate") {
    const rotate = () => change(rotateToken(name, Number(grace))).then(onSecret);
    return (
      <Confirm
        title={w.rotateIt(isolated(name))}
        confirm={w.rotate}
        onConfirm={rotate}
        onClose={back}
      >
        <p>{w.rotateWhy}</p>
        <Select label={w.grace} options={GRACES} value={grace} onChange={setGrace} />
      </Confirm>
    );
  }
  if (asking === "revoke") {
    const revoke = () => change(deleteToken(name)).then(onClose);
    return (
      <Confirm
        title={w.revokeIt(isolated(name))}
        confirm={w.revoke}
        onConfirm={revoke}
        onClose={back}
      >
        <p>{w.revokeWhy}</p>
        {pending > 0 && <p class="warning">{w.revokeCancels(pending)}</p>}
      </Confirm>
    );
  }
  const facts = [
    ...(token.owner ? [[w.owner, isolated(token.owner)]] : []),
    ...(token.returnsTo ? [["OAuth", token.returnsTo]] : []),
    [w.mayAsk, whomItAsks(token)],
    ...(token.approvers ? [[w.approvers, w.peopleCount(token.approvers)]] : []),
    [w.lastUsed, lastUsedAt ? formatMoment(lastUsedAt) : w.neverUsed],
    [w.created, formatMoment(createdAt)],
    ...(token.expiresAt ? [[w.expires, formatMoment(token.expiresAt)]] : []),
    [w.questions, pending],
    [w.holds, roomInUse(token)],
  ];
  return (
    <Modal title={name} onClose={onClose}>
      <Facts facts={facts} />
      <button type="button" class="button" onClick={() => setAsking("edit")}>
        <Icon of={Pencil} />
        {w.editList}
      </button>
      <button type="button" class="button" onClick={() => setAsking("callback")}>
        <Icon of={Webhook} />
        {token.callback ? c.callback : c.add}
        {isFailing(token) && <span class="chip unsent">{c.notDelivered}</span>}
      </button>
      <div class="pair">
        <button type="button" class="button" onClick={() => setAsking("rotate")}>
          <Icon of={RefreshCw} />
          {w.rotate}
        </button>
        <button type="button" class="button no" onClick={() => setAsking("revoke")}>
          <Icon of={Ban} />
          {w.revoke}
        </button>
      </div>
    </Modal>
  );
}

export function Tokens({ tokens }: { tokens: Token[] }) {
  const [open, setOpen] = useState<{ token?: Token; secret?: Secret } | null>(null);
  const token = open?.token && (tokens.find(({ name }) => name === open.token?.name) ?? open.token);
  const handlers = {
    onSecret: (secret: Secret) => setOpen({ secret }),
    onClose: () => setOpen(null),
  };

  const entries = tokens.map((token) => ({
    key: token.name,
    texts: [
      token.name,
      !!token.approvers && w.approverCount(token.approvers),
      token.pending > 0 && w.pendingCount(token.pending),
      asksNobody(team.value, token.to) && w.cannotAsk,
      isNearlyFull(token) && w.nearlyFull,
      isFailing(token) && c.failing,
      about(token),
    ],
    face: (
      <span class="tile">
        <Icon of={KeyRound} />
      </span>
    ),
    title: (
      <>
        <bdi>{token.name}</bdi>{" "}
        {token.approvers && <span class="chip">{w.approverCount(token.approvers)}</span>}
        {token.pending > 0 && <span class="chip">{w.pendingCount(token.pending)}</span>}
        {asksNobody(team.value, token.to) && <span class="chip unsent">{w.cannotAsk}</span>}
        {isNearlyFull(token) && <span class="chip unsent">{w.nearlyFull}</span>}
        {isFailing(token) && <span class="chip unsent">{c.failing}</span>}
      </>
    ),
    about: about(token),
    onOpen: () => setOpen({ token }),
  }));

  return (
    <>
      <Section
        title={w.tokens}
        add={{ text: w.issue, label: w.issueToken, onClick: () => setOpen({}) }}
      >
        <Entries entries={entries} find={w.findToken} blank={w.noTokens} />
      </Section>
      {open?.secret ? (
        <NewSecret secret={open.secret} onClose={handlers.onClose} />
      ) : token ? (
        <Manage token={token} {...handlers} />
      ) : (
        open && <Issue {...handlers} />
      )}
    </>
  );
}
