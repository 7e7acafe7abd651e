import { deliveryToday } from './flows/delivery-today.js';
import { holdsUpInMemory } from './suite.js';

await holdsUpInMemory(deliveryToday);
