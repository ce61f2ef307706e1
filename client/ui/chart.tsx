import { useLayoutEffect, useRef } from 'preact/hooks';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import './chart.css';

interface ChartSeries {
  label: string;
  colour: string;
  /** One for each of the chart's times. Null leaves a gap. */
  values: (number | null)[];
}

interface Props {
  title: string;
  unit: string;
  /** Rising. The chart is drawn again whenever this is a new array. */
  timesS: number[];
  series: readonly ChartSeries[];
  /** How much of the past is in view. */
  spanS: number;
  /** The axis reaches at least this high, so that noise is not magnified. */
  leastTop: number;
  decimals?: number;
  heightPx?: number;
}

/** A live line chart, as wide as its parent, with each series' latest value written above it. */
export function Chart({ title, unit, timesS, series, spanS, leastTop, decimals = 0, heightPx = 64 }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot | null>(null);
  const lines = series.map(({ label, colour }) => label + colour).join();

  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return undefined;
    const token = (name: string) => getComputedStyle(element).getPropertyValue(name);
    const options: UPlot.Options = {
      width: element.clientWidth,
      height: heightPx,
      padding: [6, 0, 6, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_plot, _first, last) => [last - spanS, last] },
        y: { range: (_plot, _low, high) => [0, Math.max(leastTop, high * 1.1)] },
      },
      axes: [
        { show: false },
        {
          size: 36,
          gap: 3,
          space: 18,
          font: `11px ${token('--font')}`,
          stroke: token('--muted'),
          grid: { stroke: token('--line'), width: 1 },
          ticks: { show: false },
        },
      ],
      series: [{}, ...series.map(({ colour }) => ({ stroke: colour, width: 1.5, points: { show: false } }))],
    };
    const made = new UPlot(options, [[], ...series.map(() => [])], element);
    plot.current = made;
    const resizing = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: heightPx }));
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [lines, spanS, leastTop, heightPx]);

  useLayoutEffect(() => {
    plot.current?.setData([timesS, ...series.map(({ values }) => values)]);
  }, [timesS, lines, spanS, leastTop, heightPx]);

  return (
    <figure class="chart">
      <figcaption>
        <span class="caption">{title}</span>
        {series.map(({ label, colour, values }) => (
          <span key={label} style={{ color: colour }}>
            {series.length > 1 && `${label} `}
            <b>{values.at(-1)?.toFixed(decimals) ?? '–'}</b> {unit}
          </span>
        ))}
      </figcaption>
      <div ref={holder} aria-hidden="true" />
    </figure>
  );
}
