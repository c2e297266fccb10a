"""What every agent of the benchmark asks, and what it is told."""

HOUR_MS = 3_600_000


def words(number):
    """A question of 200 characters."""
    return (
        f"Question {number}: the migration rewrites the orders table, and locks it while it runs. ".ljust(192, "x")
        + " Run it?"
    )


def answer_to(question):
    return f"Yes to {question.partition(':')[0]}"
