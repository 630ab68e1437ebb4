"""Sushi Go with lists of names, as slowly and plainly as the rule book."""

NIGIRI = {"egg": 1, "salmon": 2, "squid": 3}


def own_points(table):
    points = 0
    wasabi = 0
    for card in table:
        if card == "wasabi":
            wasabi += 1
        if card in NIGIRI:
            points += NIGIRI[card] * (3 if wasabi else 1)
            wasabi = max(0, wasabi - 1)
    points += table.count("tempura") // 2 * 5 + table.count("sashimi") // 3 * 10
    return points + [0, 1, 3, 6, 10, 15][min(5, table.count("dumpling"))]


def share(points, counts, count, prize):
    """Split a prize among the seats that have this count, and return how many they are."""
    holders = [seat for seat in range(len(counts)) if counts[seat] == count]
    for seat in holders:
        points[seat] += int(prize / len(holders))
    return len(holders)


def round_points(tables):
    points = [own_points(table) for table in tables]
    rolls = [sum(int(card[-1]) for card in table if "maki" in card) for table in tables]
    ranked = sorted(set(rolls) - {0}, reverse=True)
    if ranked:
        in_first_place = share(points, rolls, ranked[0], 6)
        if in_first_place == 1 and len(ranked) > 1:
            share(points, rolls, ranked[1], 3)
    return points


def pudding_points(counts):
    points = [0] * len(counts)
    if max(counts) > min(counts):
        share(points, counts, max(counts), 6)
        share(points, counts, min(counts), -6 if len(counts) > 2 else 0)
    return points


def turn(hands, tables, picks):
    """Lay the picks on the tables, and return the hands as they are after passing."""
    for hand, table, pick in zip(hands, tables, picks, strict=True):
        if "+" in pick:
            table.remove("chopsticks")
        for card in pick.split("+"):
            hand.remove(card)
            table.append(card)
        if "+" in pick:
            hand.append("chopsticks")
    return hands[-1:] + hands[:-1]
