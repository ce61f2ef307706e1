export function driverPage(id: string): string {
  return `driver?id=${encodeURIComponent(id)}`;
}

/** A link to the driver's page, or the bare name where it belongs to nobody. */
export function DriverName({ name, driverId }: { name: string; driverId: string | null }) {
  return driverId === null ? (
    <bdi>{name}</bdi>
  ) : (
    <a class="driver-name" href={driverPage(driverId)}>
      <bdi>{name}</bdi>
    </a>
  );
}
