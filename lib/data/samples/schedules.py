"""Synthetic tables with daily patterns: people at a building's entrance, and cars beside a stadium."""

import numpy as np
import pandas as pd

from lib.i18n import N_

WEEKDAY, DATE, TIME = N_("weekday"), N_("date"), N_("time")
PEOPLE_OUT, PEOPLE_IN, EVENT = N_("people out"), N_("people in"), N_("event")
TEAM, GAME_ON, CARS = N_("visiting team"), N_("game on"), N_("cars")
# Start and end hour of each kind of event, and the people it brings in a half hour.
EVENTS = {N_("talk"): (11.0, 13.0, 16), N_("workshop"): (8.5, 15.0, 9), N_("reception"): (17.5, 21.0, 13)}
TEAMS = {N_("Comets"): 1.3, N_("Foxes"): 1.0, N_("Herons"): 0.7, N_("Otters"): 1.1, N_("Ravens"): 0.8}
NO_EVENT, YES, NO = N_("no event"), N_("yes"), N_("no")
DAYS = (N_("Monday"), N_("Tuesday"), N_("Wednesday"), N_("Thursday"), N_("Friday"), N_("Saturday"), N_("Sunday"))


def _bump(hour: np.ndarray, at: float | np.ndarray, width: float) -> np.ndarray:
    return np.exp(-0.5 * ((hour - at) / width) ** 2)


def _half_hours(days: int) -> tuple[pd.DatetimeIndex, np.ndarray, np.ndarray]:
    """Every half hour, with its hour of the day and the number of its day."""
    moments = pd.date_range("2025-03-03", periods=days * 48, freq="30min")
    return moments, np.tile(np.arange(48) / 2, days), np.repeat(np.arange(days), 48)


def _entrance(days: int, event_share: float, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    moments, hour, day = _half_hours(days)
    staff = np.where(moments.day_of_week < 5, 1.0, 0.08)
    coming = 0.2 + staff * (13 * _bump(hour, 8.5, 1.0) + 8 * _bump(hour, 13, 0.8) + 3 * _bump(hour, 13, 4))
    going = 0.2 + staff * (13 * _bump(hour, 17, 1.1) + 8 * _bump(hour, 12, 0.7) + 3 * _bump(hour, 13, 4))
    event = np.full(len(hour), NO_EVENT, dtype=object)
    workdays = np.flatnonzero(np.arange(days) % 7 < 5)
    for index, chosen in enumerate(rng.choice(workdays, round(event_share * len(workdays)), replace=False)):
        name = list(EVENTS)[index % len(EVENTS)]
        start, end, crowd = EVENTS[name]
        during = (day == chosen) & (hour >= start) & (hour < end)
        event[during] = name
        coming[during] += crowd * (0.5 + _bump(hour[during], start, 0.7))
        going[during] += crowd * (0.5 + _bump(hour[during], end - 0.5, 0.7))
    busy = rng.gamma(8, 1 / 8, len(hour))
    return pd.DataFrame(
        {
            WEEKDAY: np.take(DAYS, moments.day_of_week),
            DATE: moments.strftime("%Y-%m-%d"),
            TIME: moments.strftime("%H:%M"),
            PEOPLE_OUT: rng.poisson(going * busy),
            PEOPLE_IN: rng.poisson(coming * busy),
            EVENT: event,
        }
    )


def entrance(seed: int) -> pd.DataFrame:
    """Five weeks of half hours, of which about one in twenty-five has an event."""
    frame = _entrance(35, 0.36, seed)
    return frame.assign(**{EVENT: np.where(frame[EVENT] == NO_EVENT, NO_EVENT, "event")})


def entrance_events(seed: int) -> pd.DataFrame:
    """Only the half hours with an event, which is one of three kinds."""
    frame = _entrance(105, 0.48, seed)
    return frame[frame[EVENT] != NO_EVENT].reset_index(drop=True)


def stadium(seed: int) -> pd.DataFrame:
    """Three weeks of half hours: two rush hours on workdays, and a crowd that leaves after each game."""
    days = 21
    rng = np.random.default_rng(seed)
    moments, hour, day = _half_hours(days)
    weekend = np.asarray(moments.day_of_week >= 5)
    rush = np.where(weekend, 0, 14 * _bump(hour, 8, 1.1) + 12 * _bump(hour, 17, 1.4))
    team = rng.choice(list(TEAMS), days)[day]
    start = np.where(weekend, 13.0, 19.0)
    game_on = (hour >= start) & (hour < start + 3.5)
    crowd = 20 * pd.Series(team).map(TEAMS).to_numpy() * _bump(hour, start + 3, 0.6)
    cars = rng.poisson(2 + 22 * _bump(hour, 14, 4.5) + rush + crowd)
    return pd.DataFrame(
        {
            WEEKDAY: np.take(DAYS, moments.day_of_week),
            TIME: moments.strftime("%H:%M"),
            TEAM: team,
            GAME_ON: np.where(game_on, YES, NO),
            CARS: cars,
        }
    )
