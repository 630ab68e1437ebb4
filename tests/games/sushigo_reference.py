"""Sushi Go with lists of names, as slowly and plainly as the rule book."""

NIGIRI = {"egg": 1, "salmon": 2, "squid": 3}


def own_points(table):
    points, wasabi = 0, 0
    for card in table:
        wasabi += card == "wasabi"
        if card in NIGIRI:
            points += NIGIRI[card] * (3 if wasabi else 1)
            wasabi = max(0, wasabi - 1)
    points += table.count("tempura") // 2 * 5 + table.count("sashimi") // 3 * 10
    return points + [0, 1, 3, 6, 10, 15][min(5, table.count("dumpling"))]


def share(points, counts, count, prize):
    holders = [seat for seat in range(len(counts)) if counts[seat] == count]
    for seat in holders:
        points[seat] += int(prize / len(holders))
    return len(holders)


def round_points(tables):
    points = [own_points(table) for table in tables]
    rolls = [sum(int(card[-1]) for card in table if "maki" in card) for table in tables]
    ranked = sorted(set(rolls) - {0}, reverse=True)
    if ranked and share(points, rolls, ranked[0], 6) == 1 and ranked[1:]:
        share(points, rolls, ranked[1], 3)
    return points


def pudding_points(counts):
    points = [0] * len(counts)
    if max(counts) > min(counts):
        share(points, counts, max(counts), 6)
        share(points, counts, min(counts), -6 if len(counts) > 2 else 0)
    return points


def turn(hands, tables, picks):
    """Changes the tables, and returns the hands as they are after passing."""
    for hand, table, pick in zip(hands, tables, picks, strict=True):
        if "+" in pick:
            table.remove("chopsticks")
        for card in pick.split("+"):
            hand.remove(card)
            table.append(card)
        hand += ["chopsticks"] * pick.count("+")
    return hands[-1:] + hands[:-1]
