await tab.drag(await ref('button', 'Ann'), await ref('button', 'Cy'))
await state(['Bob', 'Cy', 'Ann', 'Dee'])
await tab.drag(await ref('button', 'Dee'), await ref('button', 'Bob'))
await state(['Dee', 'Bob', 'Cy', 'Ann'])
