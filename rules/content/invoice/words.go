//nolint:misspell // Most of these words are not English.
package invoice

// The vocabulary, in English, German, French, Spanish, Italian, Portuguese, Dutch and Chinese.

// What a document calls itself.
const (
	invoiceWords terms = `invoice, inv, *rechnung, rechnungs, rechn, rg, facture, factura, fattura, fatura, factuur, *factuur, nota fiscal, nf e, nfs e,
		faktura, fact, bolletta, cuenta de cobro, danfe, nfc e, nota, *nota, fee note, honorarnote, note d honoraires, parcella, declaratie, 发票, 發票`
	receiptWords terms = `receipt, bill, rcpt, quittung, quittungs, kassenbon, kassenzettel, kassenbeleg, chk, check, guest check, bon, recu, justificatif, note, addition, ticket, recibo, boleta, ricevuta, scontrino,
		kwitantie, kassabon, 收据, 收據, 账单, 小票`
	documentWords terms = `doc, document, billing, comp, comprobante, memo, slip, folio, beleg, dokument, documento, 单据, 单`
	creditWords   terms = `credit note, refund receipt, refund note, refund invoice, adjustment note, credit memo, credit memorandum, credit invoice, gutschrift, gutschrifts, stornorechnung, stornorechnungs, avoir, note de credit,
		nota de credito, nota de abono, factura de abono, nota di credito, nota credito, nota di accredito, creditnota, credit nota, creditfactuur, 红字发票, 贷项通知单`
	// saleWords label the number that a till gives a sale. On an invoice they label that of its payment.
	saleWords terms = `trans, tran, txn, transaction, transaktion, transactie, transaccion`
	// correctionWords name an invoice that corrects another. It may add to that, or take from it.
	correctionWords terms = `rechnungskorrektur, rechnungs korrektur, korrekturrechnung, factura rectificativa, facture rectificative`
	// refundWords show that a correction is in the buyer's favour.
	refundWords terms = `gutschrift*, gutgeschrieben, *erstatt*, abono, avoir, rembours*`
	// otherPapers look like an invoice, and must not be booked.
	otherPapers terms = `quote, quotation, estimate, proposal, pro forma, proforma, order confirmation, order acknowledg*, purchase order, sales order, delivery note,
		packing slip, packing list, statement, statement of account, remittance advice, payslip, pay slip, price list, contract, agreement,
		angebot, angebots, kostenvoranschlag, proformarechnung, auftragsbestatigung, bestellbestatigung, bestellung, lieferschein, kontoauszug,
		gehaltsabrechnung, lohnabrechnung, entgeltabrechnung, preisliste, *vertrag, devis, bon de commande, bon de livraison, confirmation de commande,
		releve de compte, bulletin de paie, bulletin de salaire, contrat, presupuesto, cotizacion, albaran, pedido, extracto, nomina, contrato,
		preventivo, offerta, conferma d ordine, documento di trasporto, estratto conto, busta paga, contratto, orcamento, guia de remessa, encomenda, extrato,
		offerte, orderbevestiging, pakbon, rekeningafschrift, loonstrook, 报价单, 形式发票, 送货单, 对账单, 采购订单, 合同`
	reminderWords terms = `reminder, overdue notice, overdue account, overdue invoice, past due notice, past due invoice, final notice, *mahnung, zahlungserinnerung, relance, rappel, recordatorio, sollecito, lembrete, *herinnering, aanmaning, 催款`
	subjectWords  terms = `subject, re, betreff, objet, asunto, oggetto, assunto, betreft`
	// wageWords are found on a payslip, which often has no title.
	wageWords terms = `net pay, gross pay, earnings, lohnsteuer, salaire brut, devengos, nettoloon`
)

// The labels of its number.
const (
	numberWords terms = `no, *nr, n, nro, num, number, *nummer, numero, serie y folio, #, id, ref, reference, 号码, 號碼, 编号, 編號, 号`
	ofWords     terms = `of, de, da, do, di, del, della, de la, d, de l`
	// othersWords mark a number or a date as that of another document, or of a party.
	othersWords terms = `original, previous, prior, last, related, relates, relating, referente, against, replaces, corrects, applied, applies, your order, order, po, customer, client, account, vat, gst, tax id,
		tel, phone, reg, registration, ursprung*, zur, zu, gemass, bezug, vorherige, letzte, kunde*, bestell*, auftrag*, liefer*, steuer*, ust, liee, origine, initiale, precedente, sur,
		commande, cliente, rectificada, rectifica, anterior, pedido, originale, originaria, riferimento, ordine, klant*, debiteur*, oorspronkelijke, originele, 原, 对应, 代码`
)

// The labels of its dates.
const (
	dateWords  terms = `date, dated, tax point, *datum, fecha, data, 日期, 时间`
	issueWords terms = `issue, issued, billing date, billed on, invoiced on, ausstellung*, ausgestellt, raised, emission, emise, emessa, emesso, emitida, facturation, emision, expedicion, emissione, emissao, rechnungsdatum,
		belegdatum, gutschriftsdatum, factuurdatum, 开票, 開票, 开具`
	// onWords join a date to the number before it, as in "Nr. 12 vom".
	onWords  terms = `dated, dt, vom, du, del, de, van, of, on, le, am, em`
	dueWords terms = `due, pay by, payable by, payable before, pay before, payment by, required payment, fallig*, zahlbar, zahlungsziel, zahlungstermin, *echeance, date limite, payer avant,
		regler avant, payer le, vencimiento, vence, fecha limite, scadenza, scadenze, vencimento, data limite, verval*, betalen voor, uiterlijk, uiterste, 到期, 付款期限, 截止`
	// byWords name the day of payment after one of payWords, as in "please pay by".
	byWords        terms = `by, before, bis, bis zum, spatestens, avant le, entro, entro il, antes del, ate, voor`
	payWords       terms = `pay*, remit, transfer, zahlen, *zahlung, uberweis*, betrag, regl*, payer, pag*, betal*`
	nextWords      terms = `next, nachste*, prochain*, proxim*, prossim*, volgende, 下次`
	otherDateWords terms = `deliver*, ship*, order*, po, period, service, supply, from, to, until, through, since, start, end, birth, expir*, valid, next, arrival, departure, check in, check out,
		entry, discount, liefer*, leistung*, bestell*, auftrag*, vertrag*, *zeitraum, bis, ab, seit, geburt*, geboorte*, naissance, nacimiento, nascita, nascimento, skonto, anreise, abreise, livraison, commande, periode, prestation, au, escompte,
		entrega, pedido, periodo, operacion, hasta, desde, consegna, ordine, ddt, dal, al, encomenda, ate, lever*, t m, tot, 交货, 订单, 期间, 入住, 离店`
)

// The labels of its amounts.
const (
	totalWords terms = `total, totals, tot, ttl, *summe, gesamt*, insgesamt, totale, totaal*, samen, 合计, 合計, 总计, 總計, 总额, 总金额`
	grossWords terms = `grand total, this invoice, invoice total, total invoice, invoice amount, invoice value, gross, rechnungsbetrag, rechnungssumme, rechnungstotal, endbetrag, endsumme, gesamtbetrag,
		gutschriftsbetrag, gutschriftbetrag, *brutto*, ttc, t t c, toutes taxes, tvac, total facture, total general, total factura, importe total, totale documento, totale fattura, totale complessivo,
		total da fatura, total do documento, total documento, valor total, total geral, factuurbedrag, factuurtotaal, totaalbedrag, eindtotaal, 价税合计, 價稅合計, 小写`
	amountWords  terms = `amount, charges, *betrag, montant, somme, importe, importo, valor, montante, *bedrag`
	withWords    terms = `incl, inc, inclusive, including, with, after, inkl*, einschl*, mit, con, com, c, incluido, incluidos, inclusa, incluso, inclusief, compris*, 含税`
	withoutWords terms = `excl, exc, ex, exclusive, excluding, before, without, w o, pre tax, outside, exkl*, ohne, ht, h t, htva, hors, sin, senza, sem, s iva, esclusa, exclusief, 不含税, 未税`
	subWords     terms = `subtotal, sub total, sub, zwischensumme, positionssumme, warenwert, *netto*, *basis*, sous total, base, imponible, imponibile, subtotale, iliquido, incidencia,
		subtotaal, taxable, untaxed, carried, brought, ubertrag, 小计, 小計`
	// netWords name the sum before tax in some countries, and the last one in others.
	netWords     terms = `net, nett, neto, liquido`
	payableWords terms = `due, payable, to pay, please pay, balance, outstanding, residual, zahlbetrag, zahlungsbetrag, zu zahlen*, restbetrag, offener betrag, a payer, a regler, solde,
		reste, montant du, a pagar, saldo, da pagare, dovuto, te betalen, te voldoen, 应付, 应收, 應付`
	taxWords terms = `vat, v a t, tax, taxes, gst, hst, pst, qst, sst, cgst, sgst, igst, mwst, mw st, ust, *steuer, *steuerbetrag, tva, t v a, taxe, tps, tvq, iva, i v a, igic,
		impuesto, impuestos, imposta, imposte, imposto, impostos, icms, iss, cuota, btw, omzetbelasting, 税额, 稅額, 增值税, 税金`
	// containedWords say that a tax is part of the total: they label the tax.
	containedWords terms = `includes, included, contains, of which, enthalten*, enthalt, darin, davon, dont, di cui, waarvan`
	roundingWords  terms = `round*, adj, adjustment, rundung*, arrondi, redondeo, arrotondament*, arredondamento, afronding`
	discountWords  terms = `discount*, disc, *rabatt*, nachlass, skonto, remise, escompte, descuento, dto, sconto, desconto, korting, 折扣, 优惠`
	// lessWords label what is taken off, and may be a way to pay.
	lessWords         terms = `less, abzuglich, abzgl, abschlag*, coupon, voucher`
	cashDiscountWords terms = `skonto, escompte, early payment, prompt payment, pronto pago, betalingskorting`
	// paidWords label what stands between a total and what is left to pay.
	paidWords terms = `paid, cash, tender*, card, visa, mastercard, master, amex, debit, payment, payments, pay, received, deposit, prepaid, advance,
		withholding, withheld, deduction, retention, retainage, tds, contactless, eftpos, bar, gegeben, bezahlt, gezahlt*, *anzahlung*, abschlagsrechnung*, abschlagszahlung*, teilrechnung*, vorauszahlung*, erhalten*, ec karte, girocard, paye, regle, reglement, virement, acompte, provision, espece*, carte, cb,
		pagado, entregado, efectivo, tarjeta, anticipo, retencion*, retenid*, irpf, pagato, contanti, contante, acconto, caparra, ritenuta, pago, dinheiro, retencao, betaald, contant, pin, aanbetaling, 已付, 实收, 现金`
	// earlierWords label what is owed from before.
	earlierWords terms = `previous, prior, past, last, forward, opening, arrears, vortrag, saldovortrag, ruckstand, precedent*, impaye*, anterieur, anterior, insoluto, vorig*`
	// unpaidWords label such a debt too, or else what is left to pay of this invoice.
	unpaidWords terms = `remaining balance, unpaid, overdue, openstaand*, offene posten, offener saldo, non pagat*, pendiente, em aberto, em atraso, 欠费`
	changeWords terms = `change, ruckgeld, zuruck, wechselgeld, rendu, cambio, resto, troco, wisselgeld, terug, 找零`
	// exchangeWords stand with a currency that is not the document's.
	exchangeWords terms = `exchange rate, *kurs, taux de change, tipo de cambio, wisselkoers, 汇率`
	// itemWords head the list of what was bought.
	itemWords  terms = `description, item, qty, quantity, beschreibung, bezeichnung, menge, designation, libelle, descripcion, concepto, descrizione, descricao, omschrijving`
	priceWords terms = `price, unit, *preis, prix, precio, prezzo, preco, *prijs, 单价`
	// extraWords label a total that is not the document's.
	extraWords terms = `qty, quantity, item count, items, points, saving*, saved, weight, hours, shipping, freight, delivery, tip, gratuity, service, limit, bollo, insured, coverage, versicherungssumme, deckungssumme, capital, per, year to date, ytd,
		menge, anzahl, zuschlag*, versand*, fracht*, gewicht, stunden, stammkapital, quantite, port, poids, cantidad, envio, quantita, spedizione, quantidade, portes, aantal, verzend*, 数量`
)

// The parties.
const (
	// behalfWords stand before the seller on an invoice that bears a platform's or a brand's name.
	behalfWords terms = `on behalf of, trading name of, handelsnaam van, eine marke der, im namen von, auf rechnung von, au nom de, pour le compte de, en nombre de, por cuenta de, per conto di, em nome de, namens`
	sellerWords terms = `from, bill from, billed from, invoice from, seller, exporter, sold by, vendor, supplier, issued by, receipt from, beneficiario, recebemos de, verkaufer, lieferant, rechnungsersteller, rechnungssteller, absender,
		verkauft von, zahlbar an, payable to, remit to, vendeur, vendu par, fournisseur, emetteur, prestataire, emisor, transmitente, proveedor, vendido por, fornitore, cedente, cedente prestatore, venduto da, mittente, emitente,
		fornecedor, prestador, leverancier, verkoper, afzender, van, 销售方, 销售方信息, 销方, 卖方, 賣方, 收款单位, 供应商, 銷售方,` + behalfWords
	buyerWords terms = `to, for, bill to, billed to, receipt to, invoice to, invoiced to, sold to, ship to, deliver to, issued to, attn, attention, customer, client, buyer, consignee, recipient,
		billing address, shipping address, delivery address, invoice address, customer details, client details, an, herr, herrn, frau, firma, kunde, kaufer, *empfanger, *anschrift kunde,
		zahlbar durch, rechnungsadresse, rechnungsanschrift, lieferadresse, lieferanschrift, auftraggeber, facture a, facturer a, adresse de facturation, adresse de livraison, destinataire, acheteur,
		cliente, sres, facturar a, para, receptor, destinatario, comprador, spett, spett le, spettabile, cessionario, committente, intestatario, exmo, exmos, exmo s sr s, exmos srs,
		adquirente, tomador, faturar a, aan, klant, factuuradres, afleveradres, t a v, 购买方, 购买方信息, 购方, 买方, 買方, 致, 客户, 購買方`
	// greetingWords stand before the buyer's name, as if they were part of it.
	greetingWords terms = `messrs, sres, spett, spettabile, exmo, exmos, herrn`
	nameWords     terms = `name, company, company name, nom, raison sociale, nombre, razon social, nome, denominazione, ragione sociale, razao social, naam, 名称, 名稱`
	// legalForms end the name of a company.
	legalForms terms = `ltd, limited, llc, l l c, pllc, p c, cic, llp, inc, incorporated, corp, corporation, plc, pty, pte, pvt, bhd, berhad, s b, & co, gmbh, mbh, ag, a g, kg, ohg, gbr, ug, haftungsbeschrankt,
		ges m b h, aor, e k, e v, eg, se, selarl, soc coop, s s, sarl, s a r l, sas, s a s, sasu, eurl, snc, s n c, sa, s a, sl, s l, slu, s l u, s a u, de c v, de cv, srl, s r l, srls, spa, s p a, lda, ltda, unipessoal, eireli,
		ltee, commv, e m, bv, b v, nv, n v, vof, v o f, bvba, ab, oy, aps, a s, sp z o o, s r o,
		dac, uc, clg, l p, e u, og, kgaa, ggmbh, scp, slp, s l p, s l l, s c p, c b, s a c, e i r l, sapi, vzw, asbl, o o d, kft, 公司`
	// leadingForms may also start one.
	leadingForms terms = `sarl, sas, sasu, eurl, sci, selarl, n v, b v, nv, bv`
	// imprintWords are what a sender states of itself.
	imprintWords terms = `tel, phone, telephone, fax, www, http, https, iban, bic, vat, gst, abn, ein, company no, company number, reg, registered, telefon, ust, mwst, uid, gstin, rfc, steuernummer, steuer nr, hrb,
		amtsgericht, geschaftsfuhr*, siret, siren, rcs, tva, capital, cif, nif, telefono, p iva, partita iva, rea, nipc, cnpj, contribuinte, kvk, btw, 电话, 纳税人识别号`
	bankWords terms = `bank, *bank, bankverbindung, bankname, sparkasse, banque, banco, banca, paypal, 银行, 开户`
	// streetWords tell an address from a name.
	streetWords terms = `street, st, road, rd, avenue, ave, lane, drive, suite, floor, box, jalan, *strasse, *str, *weg, *platz, *allee, *gasse, postfach, rue, chemin, boulevard, bd,
		calle, avenida, avda, plaza, paseo, via, viale, piazza, corso, rua, *straat, *laan, *plein, *gracht, *kade, postbus`
	// stockWords stand at the top of a page and are no name.
	stockWords terms = `hi, hallo, bonjour, hola, ciao, ola, beste, invoices, rechnungen, factures, facturas, faturas, page, copy, original, duplicate, paid, unpaid, welcome, thank, thanks, hello, dear, description, seite, kopie, sehr, vielen, willkommen, beschreibung, merci, bienvenue, pagina,
		gracias, grazie, obrigado, bedankt, details, summary, receipt, quittung, recibo, ricevuta, scontrino`
)

// Everyday words, by which a document's language is told.
const (
	englishWords terms = `invoice, receipt, amount, due, quantity, qty, price, tax, vat, the, and, of, to, you, your, thank, payment, number, bill, cash, please`
	// dayFirstWords are of the languages in which a date starts with the day.
	dayFirstWords terms = `rechnung*, datum, betrag, menge, preis, mwst, ust, und, der, die, fur, summe, facture, montant, quantite, prix, tva, ttc, ht, le, les, et, du, de, merci, avoir,
		factura, fecha, importe, cantidad, precio, iva, el, por, gracias, fattura, data, importo, quantita, prezzo, totale, di, il, fatura, valor, quantidade, preco, da, do,
		factuur*, bedrag, aantal, prijs, btw, totaal*, van, het, een`
)
