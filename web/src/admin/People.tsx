import { QrCode, ShieldCheck, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import { session } from "../api/http";
import { t } from "../i18n";
import { formatDeadline } from "../i18n/time";
import { Switch } from "../settings/Setting";
import { isMe, isolated } from "../team/names";
import { Picker } from "../team/Picker";
import { w as teamWords } from "../team/words";
import { Avatar } from "../ui/Agent";
import { useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import {
  deleteInvite,
  deleteName,
  getTeam,
  type Person,
  patchPerson,
  postPerson,
  type Standing,
} from "./api";
import { effectsOfRegrouping, effectsOfRemoving } from "./dependents";
import { Effects } from "./Effects";
import { Confirm, NameField, Sheet } from "./forms";
import { Invite } from "./Invite";
import { Entries, Section } from "./Section";
import { change, groups, isAway, team } from "./state";
import { w } from "./words";

/** The fields that a new person and an existing one share. */
function useStanding(person?: Person, onlyAdmin = false) {
  const [admin, setAdmin] = useState(person?.admin ?? false);
  const [chosen, setChosen] = useState(person?.groups ?? []);
  const [newGroup, setNewGroup] = useState("");
  const fields = (
    <>
      <Switch
        icon={ShieldCheck}
        title={w.admin}
        body={onlyAdmin ? w.lastAdmin : w.adminWhy}
        on={admin}
        disabled={onlyAdmin}
        onChange={setAdmin}
      />
      {groups.value.length > 0 && (
        <Picker
          label={w.groups}
          among={groups.value}
          chosen={chosen}
          several
          onChange={setChosen}
        />
      )}
      <NameField label={w.newGroup} optional value={newGroup} onText={setNewGroup} />
    </>
  );
  return { fields, standing: { admin, groups: newGroup.trim() ? [...chosen, newGroup] : chosen } };
}

const canInvite = () => session.value?.signOn !== "only";

function AddPerson({ onAdded, onClose }: { onAdded(person: Person): void; onClose(): void }) {
  const [name, setName] = useState("");
  const { fields, standing } = useStanding();

  async function add(): Promise<void> {
    onAdded(await change(postPerson(name, standing)));
  }

  return (
    <Sheet title={w.addPerson} submit={w.addAndInvite} onSubmit={add} onClose={onClose}>
      <NameField value={name} onText={setName} />
      {fields}
    </Sheet>
  );
}

/** Sends only what was changed in the form: another admin may have changed the rest meanwhile. */
async function saveStanding(before: Person, after: Standing): Promise<void> {
  const current = (await getTeam()).people.find(({ name }) => name === before.name) ?? before;
  const kept = current.groups.filter(
    (group) => after.groups.includes(group) || !before.groups.includes(group),
  );
  const joined = after.groups.filter((group) => !before.groups.includes(group));
  await patchPerson(before.name, {
    admin: after.admin === before.admin ? undefined : after.admin,
    groups: [...new Set([...kept, ...joined])],
  });
}

function Withdraw({ name }: { name: string }) {
  const { run, busy, warning } = useAction();
  const withdraw = () => run(() => change(deleteInvite(name)));
  return (
    <>
      <button type="button" class="button" aria-disabled={busy} onClick={withdraw}>
        {w.withdraw}
      </button>
      {warning}
    </>
  );
}

interface EditProps {
  person: Person;
  onlyAdmin: boolean;
  onInvite(): void;
  onClose(): void;
}

function EditPerson({ person, onlyAdmin, onInvite, onClose }: EditProps) {
  const { name } = person;
  const { fields, standing } = useStanding(person, onlyAdmin);
  const [asking, setAsking] = useState<"remove" | "stepDown" | null>(null);
  const [opened] = useState(person);
  const save = () => change(saveStanding(opened, standing));
  const back = () => setAsking(null);

  async function saveThen(next: () => void): Promise<void> {
    if (isMe(name) && !standing.admin) setAsking("stepDown");
    else await save().then(next);
  }

  if (asking === "stepDown") {
    return (
      <Confirm
        title={w.stepDown}
        confirm={w.stepDownConfirm}
        onConfirm={() => save().then(onClose)}
        onClose={back}
      >
        {w.stepDownWhy}
      </Confirm>
    );
  }
  if (asking === "remove") {
    const remove = () => change(deleteName(name)).then(onClose);
    return (
      <Confirm
        title={w.removeIt(isolated(name))}
        confirm={w.remove}
        onConfirm={remove}
        onClose={back}
      >
        <p>{isMe(name) ? w.removeSelfWhy : w.removePersonWhy}</p>
        {session.value?.signOn && <p>{w.removeSignOnWhy}</p>}
        <Effects sentences={effectsOfRemoving(team.value, name)} />
      </Confirm>
    );
  }
  return (
    <Sheet
      title={name}
      submit={t.save}
      onSubmit={() => saveThen(onClose)}
      onClose={onClose}
      actions={(run) => (
        <>
          {canInvite() && (
            <button type="button" class="quiet" onClick={() => run(() => saveThen(onInvite))}>
              <Icon of={QrCode} />
              {w.invite}
            </button>
          )}
          {!onlyAdmin && (
            <button type="button" class="quiet danger" onClick={() => setAsking("remove")}>
              <Icon of={Trash2} />
              {w.remove}
            </button>
          )}
        </>
      )}
    >
      {fields}
      {person.invitedUntil && <Withdraw name={name} />}
      <Effects sentences={effectsOfRegrouping(team.value, name, standing.groups)} />
    </Sheet>
  );
}

function aboutAccount({ signOn }: Person): string | undefined {
  if (!session.value?.signOn) return undefined;
  return signOn ? w.account[signOn.state](isolated(signOn.account)) : w.notLinked;
}

function about(person: Person): string {
  const { groups, devices, awayUntil, invitedUntil } = person;
  return [
    groups.map(isolated).join(", "),
    devices > 0 ? w.devices(devices) : w.notSignedIn,
    aboutAccount(person),
    invitedUntil && w.invitedUntil(formatDeadline(Date.parse(invitedUntil))),
    isAway(person) && teamWords.awayUntil(formatDeadline(Date.parse(awayUntil ?? ""))),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function People({ people }: { people: Person[] }) {
  const [open, setOpen] = useState<{ person?: Person; inviting?: boolean } | null>(null);
  const person =
    open?.person && (people.find(({ name }) => name === open.person?.name) ?? open.person);
  const admins = people.filter(({ admin }) => admin).length;
  const close = () => setOpen(null);
  const invite = (person: Person) => setOpen({ person, inviting: true });

  const entries = people.map((person) => ({
    key: person.name,
    texts: [person.name, isMe(person.name) && w.you, person.admin && w.admin, about(person)],
    face: <Avatar name={person.name} />,
    title: (
      <>
        <bdi>{person.name}</bdi> {isMe(person.name) && <span class="chip plain">{w.you}</span>}{" "}
        {person.admin && <span class="chip">{w.admin}</span>}
      </>
    ),
    about: about(person),
    onOpen: () => setOpen({ person }),
  }));

  return (
    <>
      <Section
        title={w.people}
        add={
          canInvite() ? { text: w.add, label: w.addPerson, onClick: () => setOpen({}) } : undefined
        }
      >
        <Entries entries={entries} find={w.findPerson} />
      </Section>
      {open && !person && <AddPerson onAdded={invite} onClose={close} />}
      {person && open.inviting && <Invite person={person} onClose={close} />}
      {person && !open.inviting && (
        <EditPerson
          person={person}
          onlyAdmin={person.admin && admins === 1}
          onInvite={() => invite(person)}
          onClose={close}
        />
      )}
    </>
  );
}
