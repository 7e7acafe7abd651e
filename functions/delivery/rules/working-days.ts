import { getHolidays } from 'feiertagejs';
import { localDay } from '../../shared/time.js';

// Austria's public holidays, by § 7 Arbeitsruhegesetz. Good Friday and Christmas Eve are none.
const FIXED = ['01-01', '01-06', '05-01', '08-15', '10-26', '11-01', '12-08', '12-25', '12-26'];
// The library is Germany's, whose feasts after Easter fall on the same days.
const AFTER_EASTER = ['OSTERMONTAG', 'CHRISTIHIMMELFAHRT', 'PFINGSTMONTAG', 'FRONLEICHNAM'];

function isWorkingDay(day: string): boolean {
  const isFeast = getHolidays(Number(day.slice(0, 4)), 'BY').some(
    ({ name, dateString }) => dateString === day && AFTER_EASTER.includes(name),
  );
  return ![0, 6].includes(new Date(day).getUTCDay()) && !FIXED.includes(day.slice(5)) && !isFeast;
}

export const dayAfter = (day: string): string => localDay(new Date(day), 'UTC', 1);

/** The first working day in Austria after a day such as `2027-01-04`. A Saturday is none. */
export function workingDayAfter(day: string): string {
  const next = dayAfter(day);
  return isWorkingDay(next) ? next : workingDayAfter(next);
}
