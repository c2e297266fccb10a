import { Archive } from "lucide";
import { useEffect } from "preact/hooks";
import { Row } from "../cards/Row";
import { t } from "../i18n";
import { historyPager, settled } from "../state/history";
import { route } from "../state/route";
import { syncCount } from "../state/sync";
import { Blank, Loading } from "../ui/Blank";
import { More } from "../ui/More";
import { Detail } from "./Detail";

export function History() {
  const { id } = route.value;
  const questions = settled.value;
  const state = historyPager.state.value;

  useEffect(() => {
    void historyPager.refresh();
  }, [syncCount.value]);

  if (!id && questions.length === 0 && state !== "failed") {
    if (state === "loading") return <Loading />;
    return <Blank icon={Archive} title={t.noHistoryTitle} body={t.noHistoryBody} />;
  }
  return (
    <div class="split" data-open={id !== null}>
      <section class="list" aria-label={t.sections.history}>
        <div class="list-head">
          <h2>{t.sections.history}</h2>
        </div>
        <div class="list-body">
          <ul>
            {questions.map((question) => (
              <Row key={question.id} question={question} />
            ))}
          </ul>
          <More pager={historyPager} />
        </div>
      </section>
      <div class="detail">
        {id ? (
          <Detail key={id} id={id} />
        ) : (
          <Blank icon={Archive} title={t.pickTitle} body={t.pickBody} />
        )}
      </div>
    </div>
  );
}
