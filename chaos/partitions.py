"""Faults of the network. Each returns once its cut has healed, and leaves Redis to recover."""

import asyncio

from harness.network import EVERY_CLIENT

# These cut Redis's own links, so they take turns with its other faults.
STORE_PARTITIONS = (
    "cut_off_primary",
    "cut_off_primary_with_a_replica",
    "split_in_two",
    "cut_off_replica",
)
# These may come at any time.
SERVICE_PARTITIONS = (
    "cut_service_from_store",
    "cut_service_from_sentinels",
    "cut_clients_from_gateway",
)


def store_partitions(questions):
    """Most take a failover's time, so a run of a few questions has only one."""
    return STORE_PARTITIONS if questions >= 500 else ("split_in_two",)


class Partitions:
    """`services` has the replicas of each service, by its name. Clients must reach a gateway by its front."""

    def __init__(self, store, services):
        self.store, self.network, self.gateways = store, store.network, services["gateway"]
        self.services = [replica for replicas in services.values() for replica in replicas]
        self.members = store.nodes + store.sentinels

    async def hit(self, kind, dice):
        await getattr(self, kind)(dice)

    async def cut_off_primary(self, dice):
        """The services still reach it."""
        await self._until_replaced([self.store.primary], [], dice)

    async def cut_off_primary_with_a_replica(self, dice):
        """The services reach both sides, and the old primary's writes are still confirmed by its replica."""
        await self._until_replaced([self.store.primary, dice.choice(self.store.replicas)], [], dice)

    async def split_in_two(self, dice):
        """The minority has the primary, a replica, a Sentinel and one of each service."""
        minority = [self.store.primary, dice.choice(self.store.replicas), dice.choice(self.store.sentinels)]
        await self._until_replaced(minority, self.services[dice.randrange(2) :: 2], dice)

    async def cut_off_replica(self, dice):
        """Half of the time a Sentinel goes with it, as when they share a machine."""
        lost = [dice.choice(self.store.replicas), *dice.sample(self.store.sentinels, dice.randrange(2))]
        await self._for_a_while(lost, _without(self.members + self.services, lost), dice)

    async def cut_service_from_store(self, dice):
        await self._for_a_while([dice.choice(self.services)], self.members, dice)

    async def cut_service_from_sentinels(self, dice):
        sentinels = dice.sample(self.store.sentinels, dice.randint(1, 3))
        await self._for_a_while([dice.choice(self.services)], sentinels, dice)

    async def cut_clients_from_gateway(self, dice):
        await self._for_a_while([EVERY_CLIENT], [dice.choice(self.gateways)], dice)

    async def _for_a_while(self, side, other_side, dice):
        sides = dice.sample([side, other_side], 2)
        with self.network.cut(*sides, one_way=dice.random() < 0.5, resets=dice.random() < 0.5):
            await asyncio.sleep(dice.uniform(2, 6))

    async def _until_replaced(self, minority, its_services, dice):
        old, majority = self.store.primary, _without(self.members, minority)
        other_services = _without(self.services, its_services) if its_services else []
        with self.network.cut(minority + its_services, majority + other_services, resets=dice.random() < 0.5):
            await self.store.successor(old, _without(self.store.sentinels, minority))
            await asyncio.sleep(dice.uniform(0, 2))


def _without(processes, others):
    return [process for process in processes if process not in others]
