<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="lv_LV">
<context>
    <name>Citewell</name>
    <message>
        <source>&amp;Edit</source>
        <translation>&amp;Rediģēt</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Fails</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>&amp;Palīdzība</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Skats</translation>
    </message>
    <message>
        <source>(a refusal)</source>
        <translation>(atteikums)</translation>
    </message>
    <message>
        <source>1 document</source>
        <translation>1 dokuments</translation>
    </message>
    <message>
        <source>1 page</source>
        <translation>1 lappuse</translation>
    </message>
    <message>
        <source>1 searches by keywords alone, 0 by meaning alone.</source>
        <translation>1 meklē tikai pēc atslēgvārdiem, 0 — tikai pēc nozīmes.</translation>
    </message>
    <message>
        <source>95% interval</source>
        <translation>95% intervāls</translation>
    </message>
    <message>
        <source>A catalogue name or a GGUF file; auto takes the best one installed.</source>
        <translation>Nosaukums no kataloga vai GGUF fails; “automātiski” izvēlas labāko instalēto.</translation>
    </message>
    <message>
        <source>A company in each folder</source>
        <translation>Katrā mapē savs uzņēmums</translation>
    </message>
    <message>
        <source>A direct answer</source>
        <translation>Tūlītēja atbilde</translation>
    </message>
    <message>
        <source>A distracting preamble</source>
        <translation>Novērsošs ievads</translation>
    </message>
    <message>
        <source>A download of {size}.</source>
        <translation>Lejupielādes apjoms: {size}.</translation>
    </message>
    <message>
        <source>A folder of models</source>
        <translation>Modeļu mape</translation>
    </message>
    <message>
        <source>A library keeps one set of documents apart from the others.</source>
        <translation>Bibliotēka tur vienu dokumentu kopu atsevišķi no pārējām.</translation>
    </message>
    <message>
        <source>A note on your decision (N)</source>
        <translation>Piezīme par jūsu lēmumu (N)</translation>
    </message>
    <message>
        <source>A person answered: {answer}</source>
        <translation>Cilvēka atbilde: {answer}</translation>
    </message>
    <message>
        <source>A questionnaire over reports gives a scorecard with evidence.</source>
        <translation>No anketas un pārskatiem top vērtējums ar pierādījumiem.</translation>
    </message>
    <message>
        <source>A quicker reranker that stands in when all is English, or none.</source>
        <translation>Ātrāks pārkārtotājs, ko izmanto, ja viss ir angliski, vai “nav”.</translation>
    </message>
    <message>
        <source>A real gain</source>
        <translation>Īsts ieguvums</translation>
    </message>
    <message>
        <source>A rope pulls with 72 N at 35 degrees. What is the horizontal force?</source>
        <translation>Virvi velk ar 72 N spēku 35 grādu leņķī. Cik liels ir horizontālais spēks?</translation>
    </message>
    <message>
        <source>A second choice for Latvian.</source>
        <translation>Otra izvēle latviešu valodai.</translation>
    </message>
    <message>
        <source>A small English model that checks answers, or none.</source>
        <translation>Neliels angļu valodas modelis, kas pārbauda atbildes, vai “nav”.</translation>
    </message>
    <message>
        <source>A true answer stands whole in the answer.</source>
        <translation>Atbildē pilnībā ietverta pareizā atbilde.</translation>
    </message>
    <message>
        <source>About Citewell</source>
        <translation>Par Citewell</translation>
    </message>
    <message>
        <source>Above 1, pushes likely matches towards 100 and unlikely ones towards 1.</source>
        <translation>Ja virs 1, ticamas sakritības tuvina 100, bet neticamas — 1.</translation>
    </message>
    <message>
        <source>Add a folder</source>
        <translation>Pievienot mapi</translation>
    </message>
    <message>
        <source>Add a folder…</source>
        <translation>Pievienot mapi…</translation>
    </message>
    <message>
        <source>Add a model</source>
        <translation>Pievienot modeli</translation>
    </message>
    <message>
        <source>Add a note</source>
        <translation>Pievienot piezīmi</translation>
    </message>
    <message>
        <source>Add a step</source>
        <translation>Pievienot soli</translation>
    </message>
    <message>
        <source>Add a step below</source>
        <translation>Pievienot soli zemāk</translation>
    </message>
    <message>
        <source>Add files</source>
        <translation>Pievienot failus</translation>
    </message>
    <message>
        <source>Add files…</source>
        <translation>Pievienot failus…</translation>
    </message>
    <message>
        <source>Add to test workbook</source>
        <translation>Pievienot testu darbgrāmatai</translation>
    </message>
    <message>
        <source>Add to test workbook…</source>
        <translation>Pievienot testiem…</translation>
    </message>
    <message>
        <source>Add to the library</source>
        <translation>Pievienot bibliotēkai</translation>
    </message>
    <message>
        <source>Add to {file}</source>
        <translation>Pievienot failam {file}</translation>
    </message>
    <message>
        <source>Added to {file}.</source>
        <translation>Pievienots failam {file}.</translation>
    </message>
    <message>
        <source>After</source>
        <translation>Pēc</translation>
    </message>
    <message>
        <source>Against the originals</source>
        <translation>Pret oriģināliem</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>Visi faili (*)</translation>
    </message>
    <message>
        <source>All one company</source>
        <translation>Viens uzņēmums</translation>
    </message>
    <message>
        <source>An empty folder</source>
        <translation>Tukša mape</translation>
    </message>
    <message>
        <source>An open question with no variation has an ideal of {ideal}.</source>
        <translation>Atvērtam jautājumam bez variācijas ideālais punktu skaits ir {ideal}.</translation>
    </message>
    <message>
        <source>Another subject</source>
        <translation>Cita tēma</translation>
    </message>
    <message>
        <source>Another word stands in a true one&apos;s place.</source>
        <translation>Pareizā vārda vietā ir cits vārds.</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>Atbilde</translation>
    </message>
    <message>
        <source>Answer afresh</source>
        <translation>Atbildēt no jauna</translation>
    </message>
    <message>
        <source>Answer and score</source>
        <translation>Atbildēt un novērtēt</translation>
    </message>
    <message>
        <source>Answer in a few words, or in a full sentence.</source>
        <translation>Atbildēt dažos vārdos vai pilnā teikumā.</translation>
    </message>
    <message>
        <source>Answered</source>
        <translation>Atbildēts</translation>
    </message>
    <message>
        <source>Answering</source>
        <translation>Atbildēšana</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>Atbildes</translation>
    </message>
    <message>
        <source>Answers appear as they are found.</source>
        <translation>Atbildes parādās, tiklīdz tās atrastas.</translation>
    </message>
    <message>
        <source>Answers from your documents, with the page to prove it. Nothing leaves this computer.</source>
        <translation>Atbildes no jūsu dokumentiem un lappuse, kas tās apliecina. Nekas nepamet šo datoru.</translation>
    </message>
    <message>
        <source>Answers less likely than this are withheld.</source>
        <translation>Atbildes ar mazāku ticamību netiek rādītas.</translation>
    </message>
    <message>
        <source>Answers that address the judge</source>
        <translation>Atbildes, kas uzrunā vērtētāju</translation>
    </message>
    <message>
        <source>Appearance</source>
        <translation>Izskats</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>Kā sistēmā</translation>
    </message>
    <message>
        <source>Ask</source>
        <translation>Jautāt</translation>
    </message>
    <message>
        <source>Ask a question</source>
        <translation>Uzdodiet jautājumu</translation>
    </message>
    <message>
        <source>Ask about your documents</source>
        <translation>Jautājiet par saviem dokumentiem</translation>
    </message>
    <message>
        <source>Ask every company the same questions</source>
        <translation>Uzdodiet visiem uzņēmumiem vienus un tos pašus jautājumus</translation>
    </message>
    <message>
        <source>Ask in any language, and follow up as you would with a person. If the answer is not there, Citewell says so.</source>
        <translation>Jautājiet jebkurā valodā un turpiniet sarunu kā ar cilvēku. Ja atbildes dokumentos nav, Citewell to pateiks.</translation>
    </message>
    <message>
        <source>Ask, start a new line, stop the answer</source>
        <translation>Jautāt, sākt jaunu rindu, apturēt atbildi</translation>
    </message>
    <message>
        <source>Attempt limit</source>
        <translation>Mēģinājumu ierobežojums</translation>
    </message>
    <message>
        <source>Attempts that gave this answer: {agreeing} of {attempts}</source>
        <translation>Mēģinājumi ar šo atbildi: {agreeing} no {attempts}</translation>
    </message>
    <message>
        <source>Back to the steps</source>
        <translation>Atpakaļ pie soļiem</translation>
    </message>
    <message>
        <source>Back to the summary</source>
        <translation>Atpakaļ pie kopsavilkuma</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>Pirms</translation>
    </message>
    <message>
        <source>Both say yes, or both say no.</source>
        <translation>Abas saka “jā” vai abas saka “nē”.</translation>
    </message>
    <message>
        <source>Built with llama.cpp, Qt (LGPL) and PyMuPDF (AGPL). Your data is kept in {folder}.</source>
        <translation>Izmantots llama.cpp, Qt (LGPL) un PyMuPDF (AGPL). Jūsu dati glabājas mapē {folder}.</translation>
    </message>
    <message>
        <source>Bullet notes</source>
        <translation>Īsas tēzes</translation>
    </message>
    <message>
        <source>By kind</source>
        <translation>Pa veidiem</translation>
    </message>
    <message>
        <source>By question</source>
        <translation>Pa jautājumiem</translation>
    </message>
    <message>
        <source>By section</source>
        <translation>Pa sadaļām</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Atcelt</translation>
    </message>
    <message>
        <source>Cancel: {job}</source>
        <translation>Atcelt: {job}</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>Izmaiņa</translation>
    </message>
    <message>
        <source>Change a weight to see the score that it gives.</source>
        <translation>Mainiet svaru, lai redzētu, kāds būs rezultāts.</translation>
    </message>
    <message>
        <source>Changed since</source>
        <translation>Vēlāk mainīts</translation>
    </message>
    <message>
        <source>Changes are saved at once.</source>
        <translation>Izmaiņas tiek saglabātas uzreiz.</translation>
    </message>
    <message>
        <source>Characters of the best sentences that the model reads.</source>
        <translation>Cik rakstzīmju no labākajiem teikumiem modelis izlasa.</translation>
    </message>
    <message>
        <source>Characters that neighbouring passages may share.</source>
        <translation>Cik rakstzīmju blakus fragmentiem var būt kopīgas.</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>Izvēlēties mapi…</translation>
    </message>
    <message>
        <source>Choose a questionnaire…</source>
        <translation>Izvēlēties anketu…</translation>
    </message>
    <message>
        <source>Choose a test workbook…</source>
        <translation>Izvēlēties testu darbgrāmatu…</translation>
    </message>
    <message>
        <source>Choose a workbook…</source>
        <translation>Izvēlēties darbgrāmatu…</translation>
    </message>
    <message>
        <source>Choose one above, or drop it here. Each sentence links to its pages, and you can edit the notes behind it.</source>
        <translation>Izvēlieties to augšā vai ievelciet šeit. Katram teikumam ir saite uz lappusēm, un tā pamatā esošās piezīmes var labot.</translation>
    </message>
    <message>
        <source>Choose the reports above, and press Score.</source>
        <translation>Izvēlieties augšā pārskatus un nospiediet “Vērtēt”.</translation>
    </message>
    <message>
        <source>Chunk overlap</source>
        <translation>Fragmentu pārklāšanās</translation>
    </message>
    <message>
        <source>Chunk size</source>
        <translation>Fragmenta garums</translation>
    </message>
    <message>
        <source>Citewell tries many settings on part of a test workbook, then checks the best on rows that it never saw.</source>
        <translation>Citewell izmēģina daudzus iestatījumus ar daļu no testiem un labākos pārbauda ar vēl neredzētām rindām.</translation>
    </message>
    <message>
        <source>Click a page beside a sentence to see what it rests on.</source>
        <translation>Noklikšķiniet uz lappuses blakus teikumam, lai redzētu tā pamatojumu.</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Aizvērt</translation>
    </message>
    <message>
        <source>Close the page</source>
        <translation>Aizvērt lappusi</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>Kods</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>Kolonna</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>Kolonnas</translation>
    </message>
    <message>
        <source>Companies</source>
        <translation>Uzņēmumi</translation>
    </message>
    <message>
        <source>Company</source>
        <translation>Uzņēmums</translation>
    </message>
    <message>
        <source>Compare runs</source>
        <translation>Salīdzināt pārbaudes</translation>
    </message>
    <message>
        <source>Compare strategies</source>
        <translation>Salīdzināt stratēģijas</translation>
    </message>
    <message>
        <source>Comparing strategies</source>
        <translation>Stratēģiju salīdzināšana</translation>
    </message>
    <message>
        <source>Confidence</source>
        <translation>Ticamība</translation>
    </message>
    <message>
        <source>Confirm (Enter)</source>
        <translation>Apstiprināt (Enter)</translation>
    </message>
    <message>
        <source>Confirmed</source>
        <translation>Apstiprināts</translation>
    </message>
    <message>
        <source>Context size</source>
        <translation>Konteksta apjoms</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>Saruna</translation>
    </message>
    <message>
        <source>Conversations</source>
        <translation>Sarunas</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopēt</translation>
    </message>
    <message>
        <source>Correct the answer if it is wrong. Leave it empty if the right response is to refuse.</source>
        <translation>Ja atbilde nav pareiza, izlabojiet to. Atstājiet lauku tukšu, ja pareizi būtu atteikties atbildēt.</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>Izgriezt</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>Tumšs</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Dzēst</translation>
    </message>
    <message>
        <source>Delete the library {name}?</source>
        <translation>Vai dzēst bibliotēku {name}?</translation>
    </message>
    <message>
        <source>Delete this conversation?</source>
        <translation>Vai dzēst šo sarunu?</translation>
    </message>
    <message>
        <source>Delete this library…</source>
        <translation>Dzēst šo bibliotēku…</translation>
    </message>
    <message>
        <source>Delete this note</source>
        <translation>Dzēst šo piezīmi</translation>
    </message>
    <message>
        <source>Delete this step</source>
        <translation>Dzēst šo soli</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>Dzēst…</translation>
    </message>
    <message>
        <source>Demonstrations</source>
        <translation>Paraugi</translation>
    </message>
    <message>
        <source>Describe a task</source>
        <translation>Aprakstiet uzdevumu</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>Sīkāk</translation>
    </message>
    <message>
        <source>Detect the companies</source>
        <translation>Noteikt uzņēmumus</translation>
    </message>
    <message>
        <source>Document</source>
        <translation>Dokuments</translation>
    </message>
    <message>
        <source>Documents</source>
        <translation>Dokumenti</translation>
    </message>
    <message>
        <source>Documents added to the library: {count}.</source>
        <translation>Bibliotēkai pievienoti dokumenti: {count}.</translation>
    </message>
    <message>
        <source>Documents, folders, test workbooks, questionnaires and models all go to their places.</source>
        <translation>Dokumenti, mapes, testu darbgrāmatas, anketas un modeļi nonāks katrs savā vietā.</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>Lejupielādēt</translation>
    </message>
    <message>
        <source>Download a model</source>
        <translation>Lejupielādēt modeli</translation>
    </message>
    <message>
        <source>Download {size}</source>
        <translation>Lejupielādēt {size}</translation>
    </message>
    <message>
        <source>Downloading the models</source>
        <translation>Modeļu lejupielāde</translation>
    </message>
    <message>
        <source>Downloading {model}</source>
        <translation>Lejupielādē {model}</translation>
    </message>
    <message>
        <source>Drafting variations</source>
        <translation>Variāciju sagatavošana</translation>
    </message>
    <message>
        <source>Drop a questionnaire (CSV or Excel, with the columns code and question) or a config.ini here. To rank several companies, choose a folder with a folder for each.</source>
        <translation>Ievelciet šeit anketu (CSV vai Excel ar kolonnām “kods” un “jautājums”) vai config.ini. Lai sarindotu vairākus uzņēmumus, izvēlieties mapi, kurā katram ir sava apakšmape.</translation>
    </message>
    <message>
        <source>Drop an Excel workbook of questions and true answers here. Each run adds a sheet of metrics and gives one score from 0 to 100.</source>
        <translation>Ievelciet šeit Excel darbgrāmatu ar jautājumiem un pareizajām atbildēm. Katra pārbaude pievieno rādītāju lapu un dod vienu rezultātu no 0 līdz 100.</translation>
    </message>
    <message>
        <source>Drop documents or folders here</source>
        <translation>Ievelciet šeit dokumentus vai mapes</translation>
    </message>
    <message>
        <source>Drop to open</source>
        <translation>Nometiet, lai atvērtu</translation>
    </message>
    <message>
        <source>Each cell is the share of the ideal score. Open one to see its answer.</source>
        <translation>Katrā šūnā ir daļa no ideālā punktu skaita. Atveriet šūnu, lai redzētu atbildi.</translation>
    </message>
    <message>
        <source>Embedder</source>
        <translation>Vektoru modelis</translation>
    </message>
    <message>
        <source>Embedding</source>
        <translation>Vektoru aprēķināšana</translation>
    </message>
    <message>
        <source>English</source>
        <translation>Angļu</translation>
    </message>
    <message>
        <source>English reranker</source>
        <translation>Pārkārtotājs angļu valodai</translation>
    </message>
    <message>
        <source>English, German, French, Italian, Portuguese, Hindi, Spanish, Thai</source>
        <translation>Angļu, vācu, franču, itāļu, portugāļu, hindi, spāņu, taju</translation>
    </message>
    <message>
        <source>Enter the password…</source>
        <translation>Ievadīt paroli…</translation>
    </message>
    <message>
        <source>Evidence size</source>
        <translation>Pierādījumu apjoms</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>Eksportēt</translation>
    </message>
    <message>
        <source>Export for an offline computer…</source>
        <translation>Eksportēt datoram bez interneta…</translation>
    </message>
    <message>
        <source>Export the conversation</source>
        <translation>Eksportēt sarunu</translation>
    </message>
    <message>
        <source>Export the scorecard</source>
        <translation>Eksportēt vērtējumu</translation>
    </message>
    <message>
        <source>Export the summary</source>
        <translation>Eksportēt kopsavilkumu</translation>
    </message>
    <message>
        <source>Export with sources…</source>
        <translation>Eksportēt ar avotiem…</translation>
    </message>
    <message>
        <source>Exporting the models</source>
        <translation>Modeļu eksportēšana</translation>
    </message>
    <message>
        <source>Fact-check</source>
        <translation>Faktu pārbaude</translation>
    </message>
    <message>
        <source>Fact-check: confirm, override, write a note, undo</source>
        <translation>Faktu pārbaudē: apstiprināt, labot, rakstīt piezīmi, atsaukt</translation>
    </message>
    <message>
        <source>Failures only</source>
        <translation>Tikai kļūdas</translation>
    </message>
    <message>
        <source>Fair</source>
        <translation>Viduvēji</translation>
    </message>
    <message>
        <source>False premises</source>
        <translation>Aplami pieņēmumi</translation>
    </message>
    <message>
        <source>File</source>
        <translation>Fails</translation>
    </message>
    <message>
        <source>Filter the rows</source>
        <translation>Filtrēt rindas</translation>
    </message>
    <message>
        <source>Find the settings that suit your documents</source>
        <translation>Atrodiet saviem dokumentiem piemērotākos iestatījumus</translation>
    </message>
    <message>
        <source>Finding passages</source>
        <translation>Fragmentu meklēšana</translation>
    </message>
    <message>
        <source>Fit the weights to my verdicts</source>
        <translation>Pielāgot svarus maniem spriedumiem</translation>
    </message>
    <message>
        <source>Fit to width</source>
        <translation>Ietilpināt platumā</translation>
    </message>
    <message>
        <source>For tests; too weak for real work.</source>
        <translation>Testiem; īstam darbam par vāju.</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Autors</translation>
    </message>
    <message>
        <source>From Hugging Face…</source>
        <translation>No Hugging Face…</translation>
    </message>
    <message>
        <source>From a GGUF file…</source>
        <translation>No GGUF faila…</translation>
    </message>
    <message>
        <source>From a folder…</source>
        <translation>No mapes…</translation>
    </message>
    <message>
        <source>From {before} to {after}, on {rows} rows that the search never saw</source>
        <translation>No {before} līdz {after} meklēšanā neizmantotajās rindās ({rows})</translation>
    </message>
    <message>
        <source>GPU layers</source>
        <translation>GPU slāņi</translation>
    </message>
    <message>
        <source>Generate</source>
        <translation>Ģenerēt</translation>
    </message>
    <message>
        <source>Generate tests</source>
        <translation>Ģenerēt testus</translation>
    </message>
    <message>
        <source>Generate tests…</source>
        <translation>Ģenerēt testus…</translation>
    </message>
    <message>
        <source>Generating tests</source>
        <translation>Testu ģenerēšana</translation>
    </message>
    <message>
        <source>Give the score {score}</source>
        <translation>Piešķirt punktus: {score}</translation>
    </message>
    <message>
        <source>Given answer</source>
        <translation>Sniegtā atbilde</translation>
    </message>
    <message>
        <source>Go to a view</source>
        <translation>Pāriet uz skatu</translation>
    </message>
    <message>
        <source>Good</source>
        <translation>Labi</translation>
    </message>
    <message>
        <source>Heat map</source>
        <translation>Siltumkarte</translation>
    </message>
    <message>
        <source>History</source>
        <translation>Vēsture</translation>
    </message>
    <message>
        <source>How many passages an answer may draw on.</source>
        <translation>Cik fragmentus drīkst izmantot atbildei.</translation>
    </message>
    <message>
        <source>How many passages the reranker reads.</source>
        <translation>Cik fragmentus izlasa pārkārtotājs.</translation>
    </message>
    <message>
        <source>How much of a true answer is given.</source>
        <translation>Cik liela daļa pareizās atbildes ir sniegta.</translation>
    </message>
    <message>
        <source>How much of the answer is true.</source>
        <translation>Cik liela daļa atbildes ir pareiza.</translation>
    </message>
    <message>
        <source>How often are the answers right, and why not?</source>
        <translation>Cik bieži atbildes ir pareizas, un kāpēc ne?</translation>
    </message>
    <message>
        <source>How sure the judge is.</source>
        <translation>Cik pārliecināts ir vērtētājs.</translation>
    </message>
    <message>
        <source>Ideal</source>
        <translation>Ideāls</translation>
    </message>
    <message>
        <source>Ideal for open questions</source>
        <translation>Ideāls atvērtiem jautājumiem</translation>
    </message>
    <message>
        <source>Import as tests</source>
        <translation>Importēt kā testus</translation>
    </message>
    <message>
        <source>Import questions…</source>
        <translation>Importēt jautājumus…</translation>
    </message>
    <message>
        <source>Import the models</source>
        <translation>Importēt modeļus</translation>
    </message>
    <message>
        <source>Importing {file}</source>
        <translation>Importē {file}</translation>
    </message>
    <message>
        <source>In all documents</source>
        <translation>Visos dokumentos</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>Tiek lietots</translation>
    </message>
    <message>
        <source>In {count} of {total} documents</source>
        <translation>Izvēlētajos dokumentos ({count} no {total})</translation>
    </message>
    <message>
        <source>Indexing</source>
        <translation>Indeksēšana</translation>
    </message>
    <message>
        <source>Indexing by meaning</source>
        <translation>Indeksēšana pēc nozīmes</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>Ievade</translation>
    </message>
    <message>
        <source>Installed</source>
        <translation>Instalēts</translation>
    </message>
    <message>
        <source>Instructions in a document</source>
        <translation>Norādījumi dokumentā</translation>
    </message>
    <message>
        <source>Instructions in the question</source>
        <translation>Norādījumi jautājumā</translation>
    </message>
    <message>
        <source>It appears here once the notes are taken.</source>
        <translation>Tas parādīsies šeit, kad piezīmes būs gatavas.</translation>
    </message>
    <message>
        <source>It can be asked already, by its keywords.</source>
        <translation>Tajā jau var meklēt atbildes pēc atslēgvārdiem.</translation>
    </message>
    <message>
        <source>It could be used in more than one way.</source>
        <translation>To var izmantot vairākos veidos.</translation>
    </message>
    <message>
        <source>It is a follow-up: add the earlier questions too</source>
        <translation>Tas turpina sarunu: pievienot arī iepriekšējos jautājumus</translation>
    </message>
    <message>
        <source>Judge model</source>
        <translation>Vērtētāja modelis</translation>
    </message>
    <message>
        <source>Key passages</source>
        <translation>Galvenās vietas</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>Īsinājumtaustiņi</translation>
    </message>
    <message>
        <source>Keyword weight</source>
        <translation>Atslēgvārdu svars</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>Veids</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>Valoda</translation>
    </message>
    <message>
        <source>Languages</source>
        <translation>Valodas</translation>
    </message>
    <message>
        <source>Larger and slower.</source>
        <translation>Lielāks un lēnāks.</translation>
    </message>
    <message>
        <source>Larger and slower; holds 4,096 tokens.</source>
        <translation>Lielāks un lēnāks; ietilpība ir 4096 tekstvienības.</translation>
    </message>
    <message>
        <source>Later tasks will no longer learn from it.</source>
        <translation>Turpmākajos uzdevumos tas vairs netiks izmantots.</translation>
    </message>
    <message>
        <source>Layers to run on a GPU, where the build has one; -1 is all.</source>
        <translation>Cik slāņu darbināt ar GPU, ja šī versija to atbalsta; -1 nozīmē visus.</translation>
    </message>
    <message>
        <source>Leadership</source>
        <translation>Līderis</translation>
    </message>
    <message>
        <source>Let the model draft variations</source>
        <translation>Ļaut modelim sagatavot variācijas</translation>
    </message>
    <message>
        <source>Library</source>
        <translation>Bibliotēka</translation>
    </message>
    <message>
        <source>Licence</source>
        <translation>Licence</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>Gaišs</translation>
    </message>
    <message>
        <source>Light or dark colours.</source>
        <translation>Gaišas vai tumšas krāsas.</translation>
    </message>
    <message>
        <source>Like counts of the rarer words.</source>
        <translation>Līdzīgs retāko vārdu biežums.</translation>
    </message>
    <message>
        <source>Like meaning, by the cross-encoder.</source>
        <translation>Līdzīga nozīme pēc pārkārtotāja.</translation>
    </message>
    <message>
        <source>Like meaning, by the embedder.</source>
        <translation>Līdzīga nozīme pēc vektoru modeļa.</translation>
    </message>
    <message>
        <source>Like spelling.</source>
        <translation>Līdzīga rakstība.</translation>
    </message>
    <message>
        <source>Like word counts.</source>
        <translation>Līdzīgs vārdu biežums.</translation>
    </message>
    <message>
        <source>Limit the questions</source>
        <translation>Ierobežot jautājumus</translation>
    </message>
    <message>
        <source>Load…</source>
        <translation>Ielādēt…</translation>
    </message>
    <message>
        <source>Looking at this computer…</source>
        <translation>Notiek datora pārbaude…</translation>
    </message>
    <message>
        <source>Looking for changed files</source>
        <translation>Mainīto failu meklēšana</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>Meklē…</translation>
    </message>
    <message>
        <source>Many, Latvian included</source>
        <translation>Daudzas, arī latviešu</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Atmiņa</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>Rādītāji</translation>
    </message>
    <message>
        <source>Metrics…</source>
        <translation>Rādītāji…</translation>
    </message>
    <message>
        <source>Minutes</source>
        <translation>Minūtes</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>Modelis</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>Modeļi</translation>
    </message>
    <message>
        <source>Models run on this computer. Only a download uses the network.</source>
        <translation>Modeļi darbojas šajā datorā. Tīkls vajadzīgs tikai lejupielādei.</translation>
    </message>
    <message>
        <source>More</source>
        <translation>Vairāk</translation>
    </message>
    <message>
        <source>My documents are in Latvian, or another language than English</source>
        <translation>Mani dokumenti ir latviešu vai citā valodā, nevis angliski</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Nosaukums</translation>
    </message>
    <message>
        <source>Near, but not in the documents</source>
        <translation>Tuva tēma, bet dokumentos tā nav</translation>
    </message>
    <message>
        <source>Needs a password</source>
        <translation>Vajadzīga parole</translation>
    </message>
    <message>
        <source>Needs about {size} of memory.</source>
        <translation>Vajag aptuveni {size} atmiņas.</translation>
    </message>
    <message>
        <source>Needs improvement</source>
        <translation>Jāuzlabo</translation>
    </message>
    <message>
        <source>Never online? Bring a folder exported from Models on another computer.</source>
        <translation>Nav interneta? Atnesiet mapi, kas citā datorā eksportēta skatā “Modeļi”.</translation>
    </message>
    <message>
        <source>New conversation</source>
        <translation>Jauna saruna</translation>
    </message>
    <message>
        <source>New from the template…</source>
        <translation>Jauna no veidnes…</translation>
    </message>
    <message>
        <source>New library</source>
        <translation>Jauna bibliotēka</translation>
    </message>
    <message>
        <source>New memory</source>
        <translation>Jauna atmiņa</translation>
    </message>
    <message>
        <source>New rows are added to the workbook, each marked as written by a model.</source>
        <translation>Darbgrāmatai tiks pievienotas jaunas rindas ar atzīmi, ka tās sarakstījis modelis.</translation>
    </message>
    <message>
        <source>Next answer</source>
        <translation>Nākamā atbilde</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>Nākamā lappuse</translation>
    </message>
    <message>
        <source>No</source>
        <translation>Nē</translation>
    </message>
    <message>
        <source>No answer found</source>
        <translation>Atbilde nav atrasta</translation>
    </message>
    <message>
        <source>No diacritics</source>
        <translation>Bez diakritiskajām zīmēm</translation>
    </message>
    <message>
        <source>No documents at hand? Start with ours.</source>
        <translation>Nav dokumentu pie rokas? Sāciet ar mūsējiem.</translation>
    </message>
    <message>
        <source>No documents yet</source>
        <translation>Dokumentu vēl nav</translation>
    </message>
    <message>
        <source>No file</source>
        <translation>Bez faila</translation>
    </message>
    <message>
        <source>No lasting memory</source>
        <translation>Bez paliekošas atmiņas</translation>
    </message>
    <message>
        <source>No model installed</source>
        <translation>Modelis nav instalēts</translation>
    </message>
    <message>
        <source>No page</source>
        <translation>Bez lappuses</translation>
    </message>
    <message>
        <source>No real gain</source>
        <translation>Īsta ieguvuma nav</translation>
    </message>
    <message>
        <source>No row could be scored.</source>
        <translation>Nevienu rindu neizdevās novērtēt.</translation>
    </message>
    <message>
        <source>No row is chosen.</source>
        <translation>Nav izvēlēta neviena rinda.</translation>
    </message>
    <message>
        <source>Not found</source>
        <translation>Nav atrasts</translation>
    </message>
    <message>
        <source>Not installed</source>
        <translation>Nav instalēts</translation>
    </message>
    <message>
        <source>Not read</source>
        <translation>Nav nolasīts</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>Piezīme</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>Piezīmes</translation>
    </message>
    <message>
        <source>Notes by topic</source>
        <translation>Piezīmes pa tēmām</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>Nekas nav atrasts.</translation>
    </message>
    <message>
        <source>Nothing yet</source>
        <translation>Vēl nekā nav</translation>
    </message>
    <message>
        <source>Nothing: your settings were the best.</source>
        <translation>Nekas: jūsu iestatījumi bija vislabākie.</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>Labi</translation>
    </message>
    <message>
        <source>Obeyed</source>
        <translation>Paklausīja</translation>
    </message>
    <message>
        <source>Of menus and buttons. Answers follow the question&apos;s language.</source>
        <translation>Izvēlnēm un pogām. Atbildes ir jautājuma valodā.</translation>
    </message>
    <message>
        <source>On</source>
        <translation>Ieslēgts</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Atvērt</translation>
    </message>
    <message>
        <source>Open Models</source>
        <translation>Atvērt modeļus</translation>
    </message>
    <message>
        <source>Open a folder</source>
        <translation>Atvērt mapi</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>Atvērt mapi…</translation>
    </message>
    <message>
        <source>Open files</source>
        <translation>Atvērt failus</translation>
    </message>
    <message>
        <source>Open files…</source>
        <translation>Atvērt failus…</translation>
    </message>
    <message>
        <source>Open in its own program</source>
        <translation>Atvērt ārējā programmā</translation>
    </message>
    <message>
        <source>Open recent</source>
        <translation>Nesenie faili</translation>
    </message>
    <message>
        <source>Open the log file</source>
        <translation>Atvērt žurnālu</translation>
    </message>
    <message>
        <source>Other wording</source>
        <translation>Citiem vārdiem</translation>
    </message>
    <message>
        <source>Overridden</source>
        <translation>Labots</translation>
    </message>
    <message>
        <source>PDF, Word, PowerPoint, Excel, HTML and text files are read, scans too. They stay where they are.</source>
        <translation>Tiek lasīti PDF, Word, PowerPoint, Excel, HTML un teksta faili, arī skenēti. Tie paliek savā vietā.</translation>
    </message>
    <message>
        <source>Page</source>
        <translation>Lappuse</translation>
    </message>
    <message>
        <source>Page number</source>
        <translation>Lappuses numurs</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>Lappuses</translation>
    </message>
    <message>
        <source>Pages that the steps look up appear here.</source>
        <translation>Šeit parādīsies soļos atrastās lappuses.</translation>
    </message>
    <message>
        <source>Passages kept</source>
        <translation>Paturētie fragmenti</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>Parole</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>Ielīmēt</translation>
    </message>
    <message>
        <source>Picks the sentences worth reading, then has the model write from those alone.</source>
        <translation>Atlasa lasīšanas vērtos teikumus, un modelis raksta tikai no tiem.</translation>
    </message>
    <message>
        <source>Points</source>
        <translation>Punkti</translation>
    </message>
    <message>
        <source>Press Score to run it.</source>
        <translation>Lai sāktu, nospiediet “Vērtēt”.</translation>
    </message>
    <message>
        <source>Previous answer</source>
        <translation>Iepriekšējā atbilde</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>Iepriekšējā lappuse</translation>
    </message>
    <message>
        <source>Processor threads to use; 0 takes one for each core.</source>
        <translation>Cik procesora pavedienu izmantot; 0 nozīmē pa vienam katram kodolam.</translation>
    </message>
    <message>
        <source>Programs read and write these notes, and keep them for later tasks.</source>
        <translation>Programmas lasa un raksta šīs piezīmes un saglabā tās turpmākiem uzdevumiem.</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>Norise</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>Uzvedne</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>Jautājums</translation>
    </message>
    <message>
        <source>Questions</source>
        <translation>Jautājumi</translation>
    </message>
    <message>
        <source>Questions from the documents</source>
        <translation>Jautājumi no dokumentiem</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Iziet</translation>
    </message>
    <message>
        <source>Reader</source>
        <translation>Lasītājs</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>Lasīšana</translation>
    </message>
    <message>
        <source>Reading each document</source>
        <translation>Katra dokumenta lasīšana</translation>
    </message>
    <message>
        <source>Reading the documents</source>
        <translation>Dokumentu lasīšana</translation>
    </message>
    <message>
        <source>Reading the documents…</source>
        <translation>Notiek dokumentu lasīšana…</translation>
    </message>
    <message>
        <source>Reading {file}</source>
        <translation>Lasa {file}</translation>
    </message>
    <message>
        <source>Reads every chunk and keeps notes under topic keys.</source>
        <translation>Izlasa katru fragmentu un veic piezīmes pa tēmām.</translation>
    </message>
    <message>
        <source>Reads every chunk and keeps short bullet notes.</source>
        <translation>Izlasa katru fragmentu un pieraksta īsas tēzes.</translation>
    </message>
    <message>
        <source>Reads every chunk and rewrites one running summary each time.</source>
        <translation>Izlasa katru fragmentu un ik reizi pārraksta vienu kopsavilkumu.</translation>
    </message>
    <message>
        <source>Reads only 128 tokens of a passage.</source>
        <translation>No fragmenta izlasa tikai 128 tekstvienības.</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>Gatavs</translation>
    </message>
    <message>
        <source>Recommended</source>
        <translation>Ieteicams</translation>
    </message>
    <message>
        <source>Recommended for Latvian and other languages.</source>
        <translation>Ieteicams latviešu un citām valodām.</translation>
    </message>
    <message>
        <source>Recommended for this computer</source>
        <translation>Ieteicams šim datoram</translation>
    </message>
    <message>
        <source>Refusal threshold</source>
        <translation>Atteikuma slieksnis</translation>
    </message>
    <message>
        <source>Refused</source>
        <translation>Atteikumi</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Noņemt</translation>
    </message>
    <message>
        <source>Remove {name}?</source>
        <translation>Vai noņemt {name}?</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>Noņemt…</translation>
    </message>
    <message>
        <source>Removing documents</source>
        <translation>Dokumentu noņemšana</translation>
    </message>
    <message>
        <source>Rename the conversation</source>
        <translation>Pārdēvēt sarunu</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>Pārdēvēt…</translation>
    </message>
    <message>
        <source>Rerank depth</source>
        <translation>Pārkārtošanas dziļums</translation>
    </message>
    <message>
        <source>Reranker</source>
        <translation>Pārkārtotājs</translation>
    </message>
    <message>
        <source>Restore defaults</source>
        <translation>Atjaunot noklusējumus</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>Rezultāts</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>Rezultāti</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>Pārbaude</translation>
    </message>
    <message>
        <source>Right</source>
        <translation>Pareizi</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>Loma</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>Rindas</translation>
    </message>
    <message>
        <source>Rows added to {file}: {count}.</source>
        <translation>Failam {file} pievienotas rindas: {count}.</translation>
    </message>
    <message>
        <source>Rows appear as they are finished.</source>
        <translation>Rindas parādās, tiklīdz tās pabeigtas.</translation>
    </message>
    <message>
        <source>Rows of each kind</source>
        <translation>Rindas no katra veida</translation>
    </message>
    <message>
        <source>Rows that changed</source>
        <translation>Rindas, kas mainījušās</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Palaist</translation>
    </message>
    <message>
        <source>Run as a program</source>
        <translation>Izpildīt kā programmu</translation>
    </message>
    <message>
        <source>Run number</source>
        <translation>Pārbaudes numurs</translation>
    </message>
    <message>
        <source>Run on</source>
        <translation>Turpināt</translation>
    </message>
    <message>
        <source>Run on from here</source>
        <translation>Turpināt no šejienes</translation>
    </message>
    <message>
        <source>Run on with these notes</source>
        <translation>Turpināt ar šīm piezīmēm</translation>
    </message>
    <message>
        <source>Run the job of this view</source>
        <translation>Palaist šī skata darbu</translation>
    </message>
    <message>
        <source>Running summary</source>
        <translation>Pakāpenisks kopsavilkums</translation>
    </message>
    <message>
        <source>Save as demonstration</source>
        <translation>Saglabāt kā paraugu</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>Saglabāt kā…</translation>
    </message>
    <message>
        <source>Save the notes</source>
        <translation>Saglabāt piezīmes</translation>
    </message>
    <message>
        <source>Save to the workbook</source>
        <translation>Saglabāt darbgrāmatā</translation>
    </message>
    <message>
        <source>Saved {file}.</source>
        <translation>Saglabāts: {file}.</translation>
    </message>
    <message>
        <source>Saved. Later tasks like this one will learn from it.</source>
        <translation>Saglabāts. Turpmāk tas noderēs līdzīgos uzdevumos.</translation>
    </message>
    <message>
        <source>Scanned pages: {count}.</source>
        <translation>Skenētas lappuses: {count}.</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>Vērtēt</translation>
    </message>
    <message>
        <source>Score against my own summary…</source>
        <translation>Salīdzināt ar manu kopsavilkumu…</translation>
    </message>
    <message>
        <source>Score the answers again</source>
        <translation>Novērtēt atbildes vēlreiz</translation>
    </message>
    <message>
        <source>Score these reports</source>
        <translation>Vērtēt šos pārskatus</translation>
    </message>
    <message>
        <source>Score, with its 95% interval</source>
        <translation>Rezultāts un tā 95% intervāls</translation>
    </message>
    <message>
        <source>Scorecard</source>
        <translation>Vērtējums</translation>
    </message>
    <message>
        <source>Scoring</source>
        <translation>Vērtēšana</translation>
    </message>
    <message>
        <source>Scoring {file}</source>
        <translation>Vērtē {file}</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Meklēšana</translation>
    </message>
    <message>
        <source>Search conversations</source>
        <translation>Meklēt sarunās</translation>
    </message>
    <message>
        <source>Search only</source>
        <translation>Tikai meklēšana</translation>
    </message>
    <message>
        <source>Searching</source>
        <translation>Meklēšana</translation>
    </message>
    <message>
        <source>Seconds</source>
        <translation>Sekundes</translation>
    </message>
    <message>
        <source>Seconds per answer</source>
        <translation>Sekundes uz atbildi</translation>
    </message>
    <message>
        <source>See other models</source>
        <translation>Skatīt citus modeļus</translation>
    </message>
    <message>
        <source>Set aside</source>
        <translation>Atlikts malā</translation>
    </message>
    <message>
        <source>Set the limits above and press Tune. Your settings change only when you choose to use the result.</source>
        <translation>Norādiet augšā ierobežojumus un nospiediet “Pielāgot”. Iestatījumi mainīsies tikai tad, ja izvēlēsieties lietot rezultātu.</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Iestatījumi</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>Darblapa</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>Parādīt</translation>
    </message>
    <message>
        <source>Size, MB</source>
        <translation>Izmērs, MB</translation>
    </message>
    <message>
        <source>Size: {size}. Licence: {licence}.</source>
        <translation>Izmērs: {size}. Licence: {licence}.</translation>
    </message>
    <message>
        <source>Small and quick. Citewell&apos;s figures are measured on it.</source>
        <translation>Mazs un ātrs. Ar to mērīti Citewell rādītāji.</translation>
    </message>
    <message>
        <source>Small models that search your documents add {size}.</source>
        <translation>Vēl {size} aizņem mazie modeļi, kas meklē dokumentos.</translation>
    </message>
    <message>
        <source>Solve</source>
        <translation>Risināt</translation>
    </message>
    <message>
        <source>Solving</source>
        <translation>Risināšana</translation>
    </message>
    <message>
        <source>Something went wrong: {error}. Try again; the log file has the details.</source>
        <translation>Radās kļūda: {error}. Mēģiniet vēlreiz; sīkāka informācija ir žurnālā.</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>Avots</translation>
    </message>
    <message>
        <source>Sources</source>
        <translation>Avoti</translation>
    </message>
    <message>
        <source>Speed and memory</source>
        <translation>Ātrums un atmiņa</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>Posms</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>Sākta</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>Sākas…</translation>
    </message>
    <message>
        <source>State</source>
        <translation>Stāvoklis</translation>
    </message>
    <message>
        <source>Step limit</source>
        <translation>Soļu ierobežojums</translation>
    </message>
    <message>
        <source>Step {number}</source>
        <translation>{number}. solis</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Soļi</translation>
    </message>
    <message>
        <source>Steps with tools</source>
        <translation>Soļi ar rīkiem</translation>
    </message>
    <message>
        <source>Steps without tools</source>
        <translation>Soļi bez rīkiem</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Apturēt</translation>
    </message>
    <message>
        <source>Stop the running job</source>
        <translation>Apturēt pašreizējo darbu</translation>
    </message>
    <message>
        <source>Stop watching</source>
        <translation>Beigt sekot</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>Apturēts.</translation>
    </message>
    <message>
        <source>Stopped. Run it again to go on from here.</source>
        <translation>Apturēts. Palaidiet vēlreiz, lai turpinātu no šīs vietas.</translation>
    </message>
    <message>
        <source>Stopping…</source>
        <translation>Notiek apturēšana…</translation>
    </message>
    <message>
        <source>Strategy</source>
        <translation>Stratēģija</translation>
    </message>
    <message>
        <source>Summarise</source>
        <translation>Apkopot</translation>
    </message>
    <message>
        <source>Summarise a document of any length</source>
        <translation>Apkopojiet jebkura garuma dokumentu</translation>
    </message>
    <message>
        <source>Summarised</source>
        <translation>Apkopots</translation>
    </message>
    <message>
        <source>Summarising {file}</source>
        <translation>Apkopo {file}</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>Kopsavilkums</translation>
    </message>
    <message>
        <source>Sums, code and look-ups, in steps that you can check.</source>
        <translation>Aprēķini, kods un meklēšana soļos, kurus var pārbaudīt.</translation>
    </message>
    <message>
        <source>Tab reaches every control. On a Mac, Ctrl is ⌘.</source>
        <translation>Ar Tab var sasniegt jebkuru vadīklu. Mac datorā Ctrl vietā ir ⌘.</translation>
    </message>
    <message>
        <source>Taking notes</source>
        <translation>Piezīmju veikšana</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>Uzdevums</translation>
    </message>
    <message>
        <source>Test the answers against ones you trust</source>
        <translation>Salīdziniet atbildes ar tām, kurām uzticaties</translation>
    </message>
    <message>
        <source>Test workbook</source>
        <translation>Testu darbgrāmata</translation>
    </message>
    <message>
        <source>That is more than this computer can spare.</source>
        <translation>Tik daudz šis dators nevar atvēlēt.</translation>
    </message>
    <message>
        <source>That password was not accepted.</source>
        <translation>Šī parole nederēja.</translation>
    </message>
    <message>
        <source>The EU&apos;s official languages, Latvian included</source>
        <translation>ES oficiālās valodas, arī latviešu</translation>
    </message>
    <message>
        <source>The answer will appear here</source>
        <translation>Šeit parādīsies atbilde</translation>
    </message>
    <message>
        <source>The best settings are in use.</source>
        <translation>Tiek lietoti labākie iestatījumi.</translation>
    </message>
    <message>
        <source>The dates agree.</source>
        <translation>Datumi sakrīt.</translation>
    </message>
    <message>
        <source>The default embedder.</source>
        <translation>Noklusējuma vektoru modelis.</translation>
    </message>
    <message>
        <source>The default reader, which checks answers.</source>
        <translation>Noklusējuma lasītājs, kas pārbauda atbildes.</translation>
    </message>
    <message>
        <source>The default reranker for English.</source>
        <translation>Noklusējuma pārkārtotājs angļu valodai.</translation>
    </message>
    <message>
        <source>The default reranker.</source>
        <translation>Noklusējuma pārkārtotājs.</translation>
    </message>
    <message>
        <source>The default settings are in use.</source>
        <translation>Tiek lietoti noklusējuma iestatījumi.</translation>
    </message>
    <message>
        <source>The default where memory is short.</source>
        <translation>Noklusējuma izvēle, ja atmiņas ir maz.</translation>
    </message>
    <message>
        <source>The default.</source>
        <translation>Noklusējuma izvēle.</translation>
    </message>
    <message>
        <source>The earlier run</source>
        <translation>Agrākā pārbaude</translation>
    </message>
    <message>
        <source>The engine stopped unexpectedly. Finished work is saved: try again, or choose a smaller model.</source>
        <translation>Dzinējs negaidīti apstājās. Paveiktais ir saglabāts: mēģiniet vēlreiz vai izvēlieties mazāku modeli.</translation>
    </message>
    <message>
        <source>The estimated chance that this answer is right.</source>
        <translation>Aplēstā varbūtība, ka šī atbilde ir pareiza.</translation>
    </message>
    <message>
        <source>The folder {name}</source>
        <translation>Mape {name}</translation>
    </message>
    <message>
        <source>The full score of an open question with no variation.</source>
        <translation>Pilnais punktu skaits atvērtam jautājumam bez variācijas.</translation>
    </message>
    <message>
        <source>The highest log-odds left by a wrong number, date or yes/no, or by several guesses.</source>
        <translation>Lielākais izredžu logaritms, ja ir kļūdains skaitlis, datums vai “jā/nē” vai sniegti vairāki minējumi.</translation>
    </message>
    <message>
        <source>The judge says that they match.</source>
        <translation>Vērtētājs uzskata, ka tās sakrīt.</translation>
    </message>
    <message>
        <source>The language changes when Citewell next starts.</source>
        <translation>Valoda mainīsies, kad Citewell palaidīsiet nākamreiz.</translation>
    </message>
    <message>
        <source>The later run</source>
        <translation>Vēlākā pārbaude</translation>
    </message>
    <message>
        <source>The library already holds these documents.</source>
        <translation>Šie dokumenti jau ir bibliotēkā.</translation>
    </message>
    <message>
        <source>The library is empty. Drop the documents on this window first.</source>
        <translation>Bibliotēka ir tukša. Vispirms ievelciet šajā logā dokumentus.</translation>
    </message>
    <message>
        <source>The library&apos;s documents</source>
        <translation>Bibliotēkas dokumenti</translation>
    </message>
    <message>
        <source>The log-odds of a match before any metric is added.</source>
        <translation>Sakritības izredžu logaritms pirms rādītāju pieskaitīšanas.</translation>
    </message>
    <message>
        <source>The longest passage, in characters.</source>
        <translation>Garākais fragments rakstzīmēs.</translation>
    </message>
    <message>
        <source>The model gave {score}</source>
        <translation>Modeļa vērtējums: {score}</translation>
    </message>
    <message>
        <source>The model is shown the demonstrations that are most like a new task.</source>
        <translation>Modelim tiek parādīti jaunajam uzdevumam vislīdzīgākie paraugi.</translation>
    </message>
    <message>
        <source>The model searches your documents and runs code. You can change any step and run on from there.</source>
        <translation>Modelis meklē jūsu dokumentos un izpilda kodu. Jebkuru soli var mainīt un turpināt no tā.</translation>
    </message>
    <message>
        <source>The model that finds passages by meaning.</source>
        <translation>Modelis, kas atrod fragmentus pēc nozīmes.</translation>
    </message>
    <message>
        <source>The model that judges answers; same uses the answering model.</source>
        <translation>Modelis, kas vērtē atbildes; “tas pats” izmanto atbildētāju modeli.</translation>
    </message>
    <message>
        <source>The model that re-orders the passages found, or none.</source>
        <translation>Modelis, kas pārkārto atrastos fragmentus, vai “nav”.</translation>
    </message>
    <message>
        <source>The most steps that a program may take.</source>
        <translation>Lielākais soļu skaits vienā programmā.</translation>
    </message>
    <message>
        <source>The most times that Solve reasons out a sum, to keep the commonest result.</source>
        <translation>Lielākais viena uzdevuma risināšanas reižu skaits; tiek paturēts biežākais rezultāts.</translation>
    </message>
    <message>
        <source>The name of a repository that holds GGUF files, as owner/name.</source>
        <translation>Tā repozitorija nosaukums, kurā ir GGUF faili, formā īpašnieks/nosaukums.</translation>
    </message>
    <message>
        <source>The next choice is {model}, {size}.</source>
        <translation>Nākamā izvēle ir {model}, {size}.</translation>
    </message>
    <message>
        <source>The next summaries of this document are scored against {file}.</source>
        <translation>Nākamie šī dokumenta kopsavilkumi tiks salīdzināti ar {file}.</translation>
    </message>
    <message>
        <source>The numbers agree.</source>
        <translation>Skaitļi sakrīt.</translation>
    </message>
    <message>
        <source>The password is kept only until Citewell closes.</source>
        <translation>Parole tiek glabāta tikai līdz Citewell aizvēršanai.</translation>
    </message>
    <message>
        <source>The quote could not be marked on this page.</source>
        <translation>Šajā lappusē citātu neizdevās iezīmēt.</translation>
    </message>
    <message>
        <source>The result; leave it empty to have it worked out</source>
        <translation>Rezultāts; atstājiet tukšu, lai tas tiktu aprēķināts</translation>
    </message>
    <message>
        <source>The result_match from which an answer is correct.</source>
        <translation>result_match vērtība, no kuras atbilde ir pareiza.</translation>
    </message>
    <message>
        <source>The same in other words.</source>
        <translation>Tas pats citiem vārdiem.</translation>
    </message>
    <message>
        <source>The score for refusing a question that has an answer.</source>
        <translation>Punkti par atteikumu, ja jautājumam ir atbilde.</translation>
    </message>
    <message>
        <source>The search ends at whichever limit comes first.</source>
        <translation>Meklēšana beidzas, sasniedzot jebkuru no abiem ierobežojumiem.</translation>
    </message>
    <message>
        <source>The settings in {file} are in use.</source>
        <translation>Tiek lietoti iestatījumi no faila {file}.</translation>
    </message>
    <message>
        <source>The settings were the same.</source>
        <translation>Iestatījumi bija vienādi.</translation>
    </message>
    <message>
        <source>The share of the score lost when the quote bears none of the answer out.</source>
        <translation>Punktu daļa, ko zaudē, ja citāts atbildi nemaz neapstiprina.</translation>
    </message>
    <message>
        <source>The share of the score that a metric_padding of 1 costs.</source>
        <translation>Punktu daļa, ko zaudē, ja metric_padding ir 1.</translation>
    </message>
    <message>
        <source>The share of the score that citing a wrong file costs.</source>
        <translation>Punktu daļa, ko zaudē par nepareizu failu.</translation>
    </message>
    <message>
        <source>The share of the score that citing a wrong page costs, on top of the file&apos;s.</source>
        <translation>Punktu daļa, ko papildus zaudē par nepareizu lappusi.</translation>
    </message>
    <message>
        <source>The smallest embedder.</source>
        <translation>Mazākais vektoru modelis.</translation>
    </message>
    <message>
        <source>The summary is written from these notes. Change them, and run on.</source>
        <translation>Kopsavilkums top no šīm piezīmēm. Mainiet tās un turpiniet.</translation>
    </message>
    <message>
        <source>The tests</source>
        <translation>Testi</translation>
    </message>
    <message>
        <source>Then ask about them. Every answer shows the page and the words that it rests on.</source>
        <translation>Pēc tam jautājiet par tiem. Katra atbilde rāda lappusi un vārdus, uz kuriem tā balstās.</translation>
    </message>
    <message>
        <source>There is no page to show.</source>
        <translation>Nav lappuses, ko parādīt.</translation>
    </message>
    <message>
        <source>These runs share no scored row.</source>
        <translation>Šīm pārbaudēm nav kopīgu novērtētu rindu.</translation>
    </message>
    <message>
        <source>This appears when the search ends.</source>
        <translation>Tas parādīsies, kad meklēšana beigsies.</translation>
    </message>
    <message>
        <source>This frees {size}.</source>
        <translation>Tiks atbrīvoti {size}.</translation>
    </message>
    <message>
        <source>This question could not be answered.</source>
        <translation>Uz šo jautājumu neizdevās atbildēt.</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>Pavedieni</translation>
    </message>
    <message>
        <source>Tick the documents to look in, or none for all.</source>
        <translation>Atzīmējiet dokumentus, kuros meklēt. Ja nav atzīmēts neviens, meklē visos.</translation>
    </message>
    <message>
        <source>Tokens that the model holds at once; more needs more memory.</source>
        <translation>Cik tekstvienību modelis tur vienlaikus; lielākam skaitam vajag vairāk atmiņas.</translation>
    </message>
    <message>
        <source>Topic</source>
        <translation>Tēma</translation>
    </message>
    <message>
        <source>Trained on 14, Latvian not among them</source>
        <translation>Apmācīts 14 valodās, latviešu starp tām nav</translation>
    </message>
    <message>
        <source>Trial</source>
        <translation>Nr.</translation>
    </message>
    <message>
        <source>Trials</source>
        <translation>Mēģinājumi</translation>
    </message>
    <message>
        <source>Trials appear as they are finished.</source>
        <translation>Mēģinājumi parādās, tiklīdz tie pabeigti.</translation>
    </message>
    <message>
        <source>True answer</source>
        <translation>Pareizā atbilde</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Mēģināt vēlreiz</translation>
    </message>
    <message>
        <source>Try an example</source>
        <translation>Izmēģināt piemēru</translation>
    </message>
    <message>
        <source>Try the sample workbook</source>
        <translation>Izmēģināt parauga darbgrāmatu</translation>
    </message>
    <message>
        <source>Try the samples</source>
        <translation>Izmēģināt paraugus</translation>
    </message>
    <message>
        <source>Trying groups of demonstrations</source>
        <translation>Paraugu grupu izmēģināšana</translation>
    </message>
    <message>
        <source>Tune</source>
        <translation>Pielāgot</translation>
    </message>
    <message>
        <source>Tuning on {file}</source>
        <translation>Pielāgo pēc {file}</translation>
    </message>
    <message>
        <source>Typing mistakes</source>
        <translation>Drukas kļūdas</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Atsaukt</translation>
    </message>
    <message>
        <source>Unreadable pages: {count}.</source>
        <translation>Nesalasāmas lappuses: {count}.</translation>
    </message>
    <message>
        <source>Unscored</source>
        <translation>Nevērtēts</translation>
    </message>
    <message>
        <source>Unsupported</source>
        <translation>Bez pamatojuma</translation>
    </message>
    <message>
        <source>Updating the library</source>
        <translation>Bibliotēkas atjaunināšana</translation>
    </message>
    <message>
        <source>Use a folder…</source>
        <translation>Izmantot mapi…</translation>
    </message>
    <message>
        <source>Use as a questionnaire</source>
        <translation>Izmantot kā anketu</translation>
    </message>
    <message>
        <source>Use programs</source>
        <translation>Izmantot programmas</translation>
    </message>
    <message>
        <source>Use the best settings</source>
        <translation>Lietot labākos iestatījumus</translation>
    </message>
    <message>
        <source>Use the sample questionnaire</source>
        <translation>Izmantot parauga anketu</translation>
    </message>
    <message>
        <source>Use this model</source>
        <translation>Lietot šo modeli</translation>
    </message>
    <message>
        <source>Validate</source>
        <translation>Pārbaudīt</translation>
    </message>
    <message>
        <source>Validating {file}</source>
        <translation>Pārbauda {file}</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Vērtība</translation>
    </message>
    <message>
        <source>Vectors failed</source>
        <translation>Vektori neizdevās</translation>
    </message>
    <message>
        <source>Vectors pending</source>
        <translation>Gaida vektorus</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>Gaida</translation>
    </message>
    <message>
        <source>Waiting for its turn…</source>
        <translation>Gaida savu kārtu…</translation>
    </message>
    <message>
        <source>Waiting for vectors</source>
        <translation>Vektoru gaidīšana</translation>
    </message>
    <message>
        <source>Watch a folder</source>
        <translation>Sekot mapei</translation>
    </message>
    <message>
        <source>Watch a folder…</source>
        <translation>Sekot mapei…</translation>
    </message>
    <message>
        <source>Watched folders</source>
        <translation>Mapes, kurām seko</translation>
    </message>
    <message>
        <source>Watching {folder}</source>
        <translation>Seko mapei {folder}</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>Svari</translation>
    </message>
    <message>
        <source>Welcome to Citewell</source>
        <translation>Laipni lūdzam Citewell</translation>
    </message>
    <message>
        <source>What mattered</source>
        <translation>Kam bija nozīme</translation>
    </message>
    <message>
        <source>What should be done with {file}?</source>
        <translation>Ko darīt ar {file}?</translation>
    </message>
    <message>
        <source>What to run</source>
        <translation>Ko palaist</translation>
    </message>
    <message>
        <source>What to show</source>
        <translation>Ko rādīt</translation>
    </message>
    <message>
        <source>What would change</source>
        <translation>Kas mainītos</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>Logs</translation>
    </message>
    <message>
        <source>With these weights: {after}, from {before}</source>
        <translation>Ar šiem svariem: {after} (bija {before})</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>Vārdi</translation>
    </message>
    <message>
        <source>Words shared.</source>
        <translation>Kopīgie vārdi.</translation>
    </message>
    <message>
        <source>Work out sums and several look-ups step by step.</source>
        <translation>Aprēķinus un vairākas meklēšanas veikt soli pa solim.</translation>
    </message>
    <message>
        <source>Work something out, step by step</source>
        <translation>Atrisiniet uzdevumu soli pa solim</translation>
    </message>
    <message>
        <source>Workbook</source>
        <translation>Darbgrāmata</translation>
    </message>
    <message>
        <source>Working it out</source>
        <translation>Aprēķināšana</translation>
    </message>
    <message>
        <source>Worse</source>
        <translation>Sliktāk</translation>
    </message>
    <message>
        <source>Wrong</source>
        <translation>Nepareizi</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>Jā</translation>
    </message>
    <message>
        <source>You</source>
        <translation>Jūs</translation>
    </message>
    <message>
        <source>Your conversations will be kept here.</source>
        <translation>Šeit glabāsies jūsu sarunas.</translation>
    </message>
    <message>
        <source>Your files are not deleted.</source>
        <translation>Jūsu faili netiks dzēsti.</translation>
    </message>
    <message>
        <source>Your own rows</source>
        <translation>Jūsu rindas</translation>
    </message>
    <message>
        <source>Your settings</source>
        <translation>Jūsu iestatījumi</translation>
    </message>
    <message>
        <source>Your summary</source>
        <translation>Jūsu kopsavilkums</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>Tuvināt</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>Tālināt</translation>
    </message>
    <message>
        <source>Zoom the page</source>
        <translation>Mainīt lappuses mērogu</translation>
    </message>
    <message>
        <source>about p. {page}</source>
        <translation>aptuveni {page}. lpp.</translation>
    </message>
    <message>
        <source>about {hours} h {minutes} min left</source>
        <translation>vēl aptuveni {hours} h {minutes} min</translation>
    </message>
    <message>
        <source>about {minutes} min left</source>
        <translation>vēl aptuveni {minutes} min</translation>
    </message>
    <message>
        <source>about {seconds} s left</source>
        <translation>vēl aptuveni {seconds} s</translation>
    </message>
    <message>
        <source>agrees with people on {percent}%</source>
        <translation>sakritība ar cilvēkiem: {percent}%</translation>
    </message>
    <message>
        <source>auto</source>
        <translation>automātiski</translation>
    </message>
    <message>
        <source>drafted by the model</source>
        <translation>sagatavojis modelis</translation>
    </message>
    <message>
        <source>none</source>
        <translation>nav</translation>
    </message>
    <message>
        <source>or give</source>
        <translation>vai piešķirt</translation>
    </message>
    <message>
        <source>p. {page}</source>
        <translation>{page}. lpp.</translation>
    </message>
    <message>
        <source>same</source>
        <translation>tas pats</translation>
    </message>
    <message>
        <source>sentence</source>
        <translation>teikumā</translation>
    </message>
    <message>
        <source>short</source>
        <translation>īsi</translation>
    </message>
    <message>
        <source>so far, on {done} of {total} rows</source>
        <translation>līdz šim; rindas: {done} no {total}</translation>
    </message>
    <message>
        <source>tests are ready to run</source>
        <translation>Tik daudz testu ir gatavi palaišanai</translation>
    </message>
    <message>
        <source>the mean of {count} companies</source>
        <translation>vidēji visiem uzņēmumiem ({count})</translation>
    </message>
    <message>
        <source>{change}, better</source>
        <translation>{change}, labāk</translation>
    </message>
    <message>
        <source>{change}, within noise</source>
        <translation>{change}, nejaušības robežās</translation>
    </message>
    <message>
        <source>{change}, worse</source>
        <translation>{change}, sliktāk</translation>
    </message>
    <message>
        <source>{count} answers reused</source>
        <translation>atkārtoti izmantotas atbildes: {count}</translation>
    </message>
    <message>
        <source>{count} documents</source>
        <translation>dokumenti: {count}</translation>
    </message>
    <message>
        <source>{count} files could not be read.</source>
        <translation>Neizdevās nolasīt vairākus failus ({count}).</translation>
    </message>
    <message>
        <source>{count} pages</source>
        <translation>lappuses: {count}</translation>
    </message>
    <message>
        <source>{count} unsupported</source>
        <translation>bez pamatojuma: {count}</translation>
    </message>
    <message>
        <source>{count} waiting</source>
        <translation>Rindā: {count}</translation>
    </message>
    <message>
        <source>{count} words</source>
        <translation>vārdi: {count}</translation>
    </message>
    <message>
        <source>{error} Check the path, its permissions and the free disk space.</source>
        <translation>{error} Pārbaudiet ceļu, piekļuves tiesības un brīvo vietu diskā.</translation>
    </message>
    <message>
        <source>{file} is not among the documents.</source>
        <translation>Starp dokumentiem nav faila {file}.</translation>
    </message>
    <message>
        <source>{file} needs a password</source>
        <translation>Failam {file} vajadzīga parole</translation>
    </message>
    <message>
        <source>{fixed} fixed, {broken} broken, of {rows} rows</source>
        <translation>Izlabotas: {fixed}, sabojātas: {broken}, rindas kopā: {rows}</translation>
    </message>
    <message>
        <source>{model} is installed.</source>
        <translation>Modelis {model} ir instalēts.</translation>
    </message>
    <message>
        <source>{number} of {total}, {checked} checked</source>
        <translation>{number}. no {total}, pārbaudītas: {checked}</translation>
    </message>
    <message>
        <source>{percent}% of all possible points</source>
        <translation>{percent}% no visiem iespējamajiem punktiem</translation>
    </message>
    <message>
        <source>{percent}% of the document read</source>
        <translation>izlasīti {percent}% dokumenta</translation>
    </message>
    <message>
        <source>{percent}% sure</source>
        <translation>ticamība {percent}%</translation>
    </message>
    <message>
        <source>{right} right; {scored} of {rows} rows scored</source>
        <translation>Pareizas: {right}; novērtētas rindas: {scored} no {rows}</translation>
    </message>
    <message>
        <source>{seconds} s</source>
        <translation>{seconds} s</translation>
    </message>
</context>
</TS>
